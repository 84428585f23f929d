from annotation.language.checks.words import Words, any_of, numbers_from_two
from annotation.language.grammar import Grammar


class Spanish(Grammar):
    words = Words(
        left=any_of("izquierd[oa]s?"),
        right=any_of("derech[oa]s?"),
        negation=any_of(r"no ni sin ning[uú]n\w*"),
        alternative=any_of("o u"),
        numbers=numbers_from_two("dos|amb[oa]s tres cuatro cinco seis siete ocho nueve diez"),
        shortest=0.4,
    )


GRAMMAR = Spanish()
