from django.forms.renderers import TemplatesSetting


class FormRenderer(TemplatesSetting):
    """Makes `{{ form }}` and `{{ form.name.as_field_group }}` come out in the site's style."""

    form_template_name = "partials/form.html"
    field_template_name = "partials/field.html"
