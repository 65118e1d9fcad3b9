from django.forms.renderers import TemplatesSetting


class DeskFormRenderer(TemplatesSetting):
    form_template_name = "desk/parts/form.html"
