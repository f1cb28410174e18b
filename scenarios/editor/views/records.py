"""A draft's own changes to its world. `?app=` and `?table=` name a table, and `?key=` one of its records."""

from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from benchmark.apps import app_types
from benchmark.scenario.outside_app import OutsideApp
from benchmark.simulation import InputError, Json, plain
from benchmark.site.paging import page_of
from scenarios.editor import own_records
from scenarios.editor.draft_state import DraftState
from scenarios.editor.views.frame import for_authors, open_draft, render_tab, saved
from scenarios.schema_forms import SchemaForm
from scenarios.worlds import references
from scenarios.worlds.tables import WorldTable, tables_of

CHANGES_LISTED = 100


@for_authors
def records(request: HttpRequest, pk: UUID) -> HttpResponse:
    reading = DraftState(open_draft(pk))
    document = _changed(request, reading) if request.POST else None
    if document is not None and saved(request, reading.draft, document=document):
        table = _table(request, reading)
        if (
            table
            and "remove" in request.POST
            and (others := references.described(reading.world, table, request.POST["remove"]))
        ):
            messages.info(request, f"The {table.noun} is removed, with its {others}.")
        return redirect(request.get_full_path())
    real = [name for name, data in reading.world.apps.items() if issubclass(data.app_type, OutsideApp)]
    tables = [table for table in tables_of(reading.world) if table.app not in ("AgentUserInterface", *real)]
    table = _table(request, reading) or next(iter(tables), None)
    changes = list(own_records.own_changes(reading))
    context: dict[str, Json] = {
        "tables": tables,
        "table": table,
        "changes": changes[:CHANGES_LISTED],
        "more_changes": max(len(changes) - CHANGES_LISTED, 0),
        "absent_apps": sorted(
            kind for kind, app in app_types().items() if kind not in reading.world.apps and not app.hidden
        ),
        "broken_apps": {path[1] for path, _ in reading.problems if path[1:] and path[0] in ("records", "removed")},
        "is_in_conflict": document is not None,
    }
    if table is not None:
        page = page_of(request, table.search(request.GET.get("q", "")))
        columns, rows = table.rows(list(page))
        context |= {"page": page, "columns": columns, "rows": rows}
        context["needed"] = references.needed_first(reading.world, table)
    return render_tab(request, "draft-world", "scenarios/editor/records.html", reading, **context)


@for_authors
def record(request: HttpRequest, pk: UUID) -> HttpResponse:
    reading = DraftState(open_draft(pk))
    table, key = _table(request, reading), request.GET.get("key")
    if table is None or (key is not None and key not in table.records):
        raise Http404
    value = table.blank_record() if key is None else plain(table.records[key])
    form = SchemaForm(table.declared.schema, value, request.POST or None, pickers=reading.pickers(table.app))
    is_in_conflict = False
    if form.is_valid():
        try:
            is_in_conflict = not saved(
                request, reading.draft, document=own_records.with_record(reading, table, key, form.value)
            )
        except InputError as error:
            form.add_problems(error.problems)
        if not is_in_conflict and not form.has_errors:
            return redirect(f"{reverse('draft-world', args=[pk])}?{table.query}")
    context = {"form": form, "table": table, "key": key, "is_in_conflict": is_in_conflict}
    if is_in_conflict:
        # Only this record would be written, so saving once more is safe when the author has been told.
        context["stamp"] = reading.draft.new_stamp()
    return render_tab(request, "draft-world", "scenarios/editor/record.html", reading, **context)


def _changed(request: HttpRequest, reading: DraftState) -> dict[str, Json]:
    if request.POST.get("add_app") in app_types():
        return own_records.with_app(reading, request.POST["add_app"])
    if "reset_app" in request.POST:
        return own_records.without_changes(reading, request.POST["reset_app"])
    table = _table(request, reading)
    if table is not None and "restore" in request.POST:
        return own_records.restored(reading, table, request.POST["restore"])
    if table is not None and "remove" in request.POST and not table.is_setting:
        return own_records.without_record(reading, table, request.POST["remove"])
    return reading.document


def _table(request: HttpRequest, reading: DraftState) -> WorldTable | None:
    named = request.GET.get("app"), request.GET.get("table")
    return next((table for table in tables_of(reading.world) if (table.app, table.name) == named), None)
