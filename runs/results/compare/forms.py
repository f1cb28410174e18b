"""The query of a comparison, for its page and its API route."""

from django import forms

from runs.results.leaderboard.selection import LARGEST_NUMBER


class CompareForm(forms.Form):
    suite = forms.CharField(required=False, widget=forms.HiddenInput)
    suite_version = forms.IntegerField(required=False, min_value=1, max_value=LARGEST_NUMBER, widget=forms.HiddenInput)
    a = forms.CharField(label="First", required=False)
    b = forms.CharField(label="Second", required=False)
