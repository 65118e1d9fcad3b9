from django.forms.renderers import TemplatesSetting


class DeskFormRenderer(TemplatesSetting):
    form_template_name = "common/form.html"
