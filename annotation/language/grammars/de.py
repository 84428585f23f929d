from annotation.language.checks.words import Words, any_of, numbers_from_two
from annotation.language.grammar import Grammar


class German(Grammar):
    words = Words(
        left=any_of(r"link\w*"),
        right=any_of("recht(?:s|e[mnrs]?)"),
        negation=any_of(r"nicht\w* kein\w* ohne weder un\w{4,}"),
        alternative=any_of("oder"),
        numbers=numbers_from_two(r"zwei|beide\w* drei vier fünf sechs sieben acht neun zehn"),
        shortest=0.4,
    )


GRAMMAR = German()
