from django.core.management.base import BaseCommand

from frontend.interface_texts import compiled, po_paths, untranslated, updated, written


class Command(BaseCommand):
    help = "Adds newly marked texts to the .po files, and compiles them. It needs no GNU gettext."

    def handle(self, *args: object, **options: object) -> None:
        for path in po_paths():
            catalog = updated(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(written(catalog))
            path.with_suffix(".mo").write_bytes(compiled(catalog))
            for text in untranslated(catalog):
                self.stdout.write(f"{path}: {text}")
