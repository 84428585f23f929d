import re

from annotation.language.checks.words import Words
from annotation.language.grammar import Grammar


class Bengali(Grammar):
    # Endings join on, so these are beginnings of words, but for those of "dam", "bamboo", "wing".
    words = Words(left=re.compile("বাম|বাঁ(?![ধশক])"), right=re.compile("ডান(?!া)"))


GRAMMAR = Bengali()
