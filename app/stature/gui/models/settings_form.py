"""A form for any method's settings, built from their declarations."""

from PySide6.QtWidgets import QGridLayout, QLineEdit, QSpinBox, QWidget

from stature.gallery import Recipe
from stature.gui.widgets.controls import Picker
from stature.gui.widgets.text import Label, label, tooltip
from stature.identifiers.settings import AUTO, Setting, configure, list_settings, show_value

_FIELDS_ACROSS = 3


class SettingsForm(QWidget):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self._identifier = recipe.identifier
        self.editors: dict[str, Picker[str] | QLineEdit] = {}
        self.seed = QSpinBox(maximum=2**31 - 1)
        self.seed.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        fields: list[tuple[Label, QWidget]] = []
        for name, setting in list_settings(recipe.identifier).items():
            editor = self.editors[name] = _editor_for(setting)
            automatic = f' With "{AUTO}", the method chooses.' if setting.optional else ""
            tip = f"{setting.meaning}. It takes {setting.allowed}.{automatic}"
            editor.setToolTip(tooltip(tip))
            editor.setAccessibleName(setting.meaning)
            fields.append((label(name.replace("_", " ").capitalize(), tip=tip), editor))
        seed = label("Seed", tip="The same seed and gallery give the same model.")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(6)
        for place, (title, field) in enumerate([*fields, (seed, self.seed)]):
            line, pair = divmod(place, _FIELDS_ACROSS)
            title.setIndent(8 if pair else 0)
            field.setMinimumWidth(60)
            grid.addWidget(title, line, 2 * pair)
            grid.addWidget(field, line, 2 * pair + 1)
        for pair in range(_FIELDS_ACROSS):
            grid.setColumnStretch(2 * pair + 1, 1)
        self.show_recipe(recipe)

    def show_recipe(self, recipe: Recipe) -> None:
        self.seed.setValue(recipe.seed)
        for name, editor in self.editors.items():
            text = show_value(getattr(recipe.identifier, name))
            if isinstance(editor, QLineEdit):
                editor.setText(text)
            else:
                editor.choose(text)

    def recipe(self) -> Recipe:
        """Raises `StatureError`, saying what is allowed, if a value is not."""
        values = {
            name: editor.text() if isinstance(editor, QLineEdit) else editor.value
            for name, editor in self.editors.items()
        }
        return Recipe(configure(self._identifier, values), self.seed.value())


def _editor_for(setting: Setting) -> Picker[str] | QLineEdit:
    choices = ("true", "false") if setting.kind is bool else setting.choices
    if not choices:
        return QLineEdit()
    if setting.optional:
        choices = (AUTO, *choices)
    return Picker((choice, choice) for choice in choices)
