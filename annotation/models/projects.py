from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Lower

from annotation.language import language_name
from annotation.language.answers import AnswerForms, answer_forms
from annotation.models.batches import Batched

# Names go into addresses and file names.
plain_name = RegexValidator(
    r"\A[A-Za-z0-9][A-Za-z0-9._-]*\Z",
    "Use letters, digits, dots, hyphens and underscores, starting with a letter or digit.",
)
not_a_release_file = RegexValidator(
    r"(?i)_gold\Z|\A(manifest|trainval_ans2label|trainval_label2ans)\Z",
    "A release has a file of that name. Gold goes into the split that it validates.",
    inverse_match=True,
)


class Project(models.Model):
    class Direction(models.TextChoices):
        LTR = "ltr", "Left to right"
        RTL = "rtl", "Right to left"

    name = models.CharField(max_length=50, unique=True, validators=[plain_name])
    language = models.CharField(max_length=20)
    direction = models.CharField(max_length=3, choices=Direction)
    yes_word = models.CharField(max_length=50, blank=True)
    no_word = models.CharField(max_length=50, blank=True)
    translation_model = models.CharField(max_length=250)
    translation_prefix = models.CharField(max_length=200, blank=True)
    back_translation_model = models.CharField(max_length=250, blank=True)
    back_translation_prefix = models.CharField(max_length=200, blank=True)
    guidelines = models.TextField(blank=True, max_length=20_000, help_text="Markdown")
    licence = models.CharField(
        max_length=100, blank=True, help_text="Of the released data, such as cc-by-sa-4.0"
    )
    credit = models.TextField(
        blank=True, max_length=5000, help_text="Whom the data card credits, as plain text"
    )
    synthetic = models.BooleanField(default=False)
    version = models.BigIntegerField(default=0, help_text="Grows with every change to the data")
    bulk_version = models.BigIntegerField(default=0, help_text="The same, for batches alone")

    class Meta:
        ordering = ["name"]

    @property
    def language_name(self) -> str:
        return language_name(self.language)

    @property
    def answer_forms(self) -> AnswerForms:
        return answer_forms(self.language, self.yes_word, self.no_word)


class SplitRole(models.TextChoices):
    TRAINING = "training"
    VALIDATION = "validation"
    TEST = "test"


class Split(Batched):
    project = models.ForeignKey(Project, models.CASCADE, related_name="splits")
    name = models.CharField(max_length=50, validators=[plain_name, not_a_release_file])
    role = models.CharField(max_length=10, choices=SplitRole)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("project", Lower("name"), name="one_split_a_name")]
