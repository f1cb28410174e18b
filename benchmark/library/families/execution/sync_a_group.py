from benchmark.library import prose
from benchmark.library.drafting import Personal, family, saying


@family("Bring a group chat in line with the roster")
def sync_a_group(s: Personal) -> None:
    """Last year's roster lies beside this year's, and two later e-mails overrule it. A newcomer has a namesake."""
    team, app = s.chance.pick(["Brass band", "Korfball team", "Repair cafe", "Ceilidh band"]), s.messenger()
    staying, joining = s.contacts.several(3), s.contacts.several(s.chance.number(2, 3))
    lapsed, unlisted, renewed, resigned, waiting = s.contacts.several(5)
    s.contacts.plant_namesake(joining[0])
    group = app.plant_group(team, s.chance.shuffled([*staying, lapsed, unlisted, renewed, resigned]))
    app.plant(staying[0], "[Is this list still right?|Half of the new people aren't in here yet.]", s.ago(3), to=group)

    year, stem = s.today.year, f"Documents/{team}/roster"
    states = {
        **dict.fromkeys([s.user, *staying, *joining, resigned], "active"),
        **dict.fromkeys([lapsed, renewed], "lapsed"),
        waiting: "waiting list",
    }
    last_year = dict.fromkeys([s.user, *staying, lapsed, unlisted, renewed], "active")
    rosters = []
    for its_year, roster in ((year, states), (year - 1, last_year)):
        rows = "\n".join(f"{person.full_name},{state}" for person, state in s.chance.shuffled(roster.items()))
        rosters.append(s.files.plant(f"{stem}-{its_year}.csv", f"name,status\n{rows}\n"))
    s.mail.plant(renewed, f"{team} membership", "I have [paid up|renewed] at last, so I am active again.", s.ago(4))
    resignation = s.mail.plant(
        resigned, f"Leaving the {team.lower()}", "[With a heavy heart|Sadly], I am giving up my place.", s.ago(2)
    )

    s.task(
        f'The "{team}" group in the {app.app} app [is out of date|needs tidying]. It should hold exactly the active',
        f"members. This year's roster is in Documents/{team}, [but|though] anyone who has e-mailed me about their",
        "membership since then overrules it. Add and remove people as needed.",
        "[When that is done|Last of all], post one welcome in the group that names each person you added.",
    )
    added = [app.expect_join(group, person, evidence=rosters[:1]) for person in joining]
    removed = [
        app.expect_leave(group, person, evidence=[resignation if person is resigned else rosters[0]])
        for person in (lapsed, unlisted, resigned)
    ]
    names = [person.first_name for person in joining]
    others = [person.first_name for person in (*staying[1:], lapsed, unlisted, resigned, waiting)]
    app.expect_post(
        group,
        saying(f"Welcome, {prose.listed(names)}!", *names, rivals=others),
        after=[*added, *removed],
        evidence=rosters[:1],
    )
    s.reply(f"I have added {prose.listed(names)}, removed three people, and posted a welcome.")
