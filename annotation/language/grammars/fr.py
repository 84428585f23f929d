from annotation.language.checks.words import Words, any_of, numbers_from_two
from annotation.language.grammar import Grammar


class French(Grammar):
    words = Words(
        left=any_of("gauches?"),
        right=any_of("droite?s?"),
        negation=any_of("ne n pas non ni sans aucune?"),
        alternative=any_of("ou soit"),
        numbers=numbers_from_two("deux trois quatre cinq six sept huit neuf dix"),
        shortest=0.4,
    )


GRAMMAR = French()
