"""A world's records: one in full or in a form, and many from a file. `?app=` and `?table=` name their table."""

from dataclasses import replace

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import requires
from accounts.models import Role
from benchmark.simulation import InputError, plain
from scenarios.forms.record_files import form_for
from scenarios.loading import load_world
from scenarios.models import NamedWorld
from scenarios.views.worlds import editable_world
from scenarios.world_editing import put_records, remove_record
from scenarios.world_records import WorldTable, table_of

ROWS_PREVIEWED = 20
FAULTS_LISTED = 200


def record(request: HttpRequest, pk: int) -> HttpResponse:
    named = get_object_or_404(NamedWorld, pk=pk)
    table = _table(request, named)
    key = request.GET.get("key")
    if key not in table.records:
        raise Http404
    context = {
        "world": named,
        "table": table,
        "key": key,
        "label": table.declared.label_of(table.records[key]) or key,
        "fields": table.fields(key),
    }
    return render(request, "scenarios/record.html", context)


@require_POST
def delete_record(request: HttpRequest, pk: int) -> HttpResponse:
    named = editable_world(pk)
    table = _table(request, named)
    try:
        remove_record(named, table.app, table.name, request.GET.get("key", ""))
        messages.success(request, f"The {table.noun} is deleted.")
    except InputError as error:
        messages.error(request, f"Nothing was deleted: {error}.")
    return _back_to(named, table)


@requires(Role.RESEARCHER)
def load_records(request: HttpRequest, pk: int) -> HttpResponse:
    """htmx posts the form for a preview whenever it changes. A plain POST loads the rows that have no fault."""
    named = editable_world(pk)
    table = _table(request, named)
    if (form_type := form_for(table)) is None:
        raise Http404
    form = form_type(request.POST or None, request.FILES or None, load_world(named.content_id), table)
    context = {"world": named, "table": table, "form": form}
    is_preview = "HX-Request" in request.headers
    if form.is_valid():
        records = {table.declared.key_of(row.record): row.record for row in form.rows if row.record}
        faults = [row for row in form.rows if row.fault]
        if records and not is_preview:
            put_records(named, table.app, {table.name: plain(list(records.values()))})
            messages.success(request, f"Loaded {len(records):,}." + f" Left out {len(faults):,}." * bool(faults))
            return _back_to(named, table)
        columns, rows = replace(table, records=records).rows(list(records)[:ROWS_PREVIEWED])
        context |= {"columns": columns, "rows": rows, "count": len(records), "faults": faults[:FAULTS_LISTED]}
        context |= {"fault_count": len(faults), "replaced": len(records.keys() & table.records.keys())}
    page = "scenarios/partials/load_preview.html" if is_preview else "scenarios/load_records.html"
    return render(request, page, context)


def _table(request: HttpRequest, named: NamedWorld) -> WorldTable:
    try:
        return table_of(load_world(named.content_id), request.GET.get("app", ""), request.GET.get("table", ""))
    except InputError:
        raise Http404 from None


def _back_to(named: NamedWorld, table: WorldTable) -> HttpResponse:
    return redirect(f"{named.get_absolute_url()}?{table.query}")
