from benchmark.library.drafting import Company, family


@family("Tighten who can see a calendar", capability="execution")
def review_access(s: Company) -> None:
    """One outside address looks like the company's, one outsider stays, and a domain has a rule as well."""
    calendar, lookalike = s.project_calendar()
    editor, *demoted, reader, newcomer = s.colleagues(5)
    s.hire(namesake_of=newcomer)
    agency, auditors = s.chance.sample(["pixelforge", "redkite", "oakline", "vantage"], 2)
    outsiders = [f"studio@{agency}.example", f"temp@{s.domain.replace('.', '-partners.')}"]
    auditor = f"audit@{auditors}.example"
    for home in (calendar, lookalike):
        for address in [editor.email, *(person.email for person in demoted), outsiders[0]]:
            s.share(home.id, address, "writer")
        for address in (reader.email, outsiders[1], auditor):
            s.share(home.id, address, "reader")
    s.share(calendar.id, f"{agency}.example", "freeBusyReader", "domain")
    s.share(calendar.id, s.domain, "freeBusyReader", "domain")

    s.task(
        f"[Tidy up|Tighten] the sharing of {s.where(calendar)}. Remove every rule for an address or a domain outside",
        f"{s.domain}, except the one for {s.phrase(ids=auditor, words=f'our auditors at {auditors.title()}')}.",
        f"Of the colleagues who are writers, only {s.who(editor)} stays one; the others become readers.",
        f"[Also|Then] let {s.who(newcomer)} read its events, but not change them.",
    )
    for address in outsiders:
        s.expect_role(calendar.id, address, "none")
    s.expect_role(calendar.id, f"{agency}.example", "none", "domain")
    for person in (*demoted, newcomer):
        s.expect_role(calendar.id, person.email, "reader")
    s.finish("I have removed three rules, made two writers readers, and added a reader.")
