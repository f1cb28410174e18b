from benchmark.library import prose
from benchmark.library.drafting import Personal, family, saying


@family("File scanned invoices and send on the unpaid ones")
def file_the_invoices(s: Personal) -> None:
    """File names say nothing, so each scan has to be read. One is a quote, and an e-mail says that one is now paid."""
    trades = s.chance.sample(["Plumbing", "Roofing", "Joinery", "Electrics", "Glazing"], 2)
    firms = [
        f"{name} {trade}"
        for name, trade in zip(s.chance.sample(["Ardent", "Bellamy", "Crofton"], 2), trades, strict=True)
    ]
    folders = {firm: s.files.plant_folder(f"Documents/Invoices/{firm}") for firm in firms}
    numbers = iter(s.chance.numbers(8, 1000, 9999))
    scans = iter(s.chance.numbers(9, 100, 999))

    def scan(firm: str, heading: str, footer: str) -> tuple[str, int]:
        number, total = next(numbers), prose.money(s.chance.number(80, 900, 5))
        text = f"{firm}\n{heading} {number}\nFor: {s.user.full_name}\nTotal: {total}\n{footer}\n"
        return s.files.plant(f"Downloads/scan-{next(scans)}.txt", text), number

    states = ["PAID", "PAID", "Payment due", "Payment due", "Payment due"]
    invoices = [
        (firm, *scan(firm, "Invoice", state)) for firm, state in zip([*firms, *firms, firms[0]], states, strict=True)
    ]
    scan(firms[1], "Quote", "This is not an invoice.")
    s.files.plant(f"Downloads/scan-{next(scans)}.txt", "Boiler manual, page 4\nBleed each radiator once a year.\n")
    settled = invoices.pop(s.chance.number(2, 4))
    sender = f"accounts@{settled[0].split()[0].lower()}.example"
    receipt = s.mail.plant(
        sender, "Thank you for your payment", f"Invoice {settled[2]} is now paid in full. {settled[0]}", s.ago(3)
    )

    keeper = s.contacts.plant(job="Bookkeeper", description="Does my books.")
    s.contacts.plant_namesake(keeper, job="Bookbinder")
    s.task(
        "[There are some scans in Downloads|My Downloads folder is full of scans]. Move each one that is an",
        "invoice into its firm's folder in Documents/Invoices, [keeping its name|under the same name]; leave the rest.",
        f"[Once they are moved|After that], send one e-mail to {keeper.first_name}, my bookkeeper, with the subject",
        '"Unpaid invoices" and the ones that are still unpaid attached.',
        "[A firm may since have confirmed a payment by e-mail|Check my inbox for any payments since the scans].",
    )
    moves = {
        path: s.files.expect_move(path, folders[firm], evidence=[path, folders[firm]])
        for firm, path, _ in [*invoices, settled]
    }
    unpaid = {path: f"{folders[firm]}/{path.rpartition('/')[2]}" for firm, path, _ in invoices[2:]}
    note = saying("Here are the two invoices that are still unpaid.", closed=True)
    s.mail.expect_send(
        [keeper],
        "Unpaid invoices",
        note,
        attachments=unpaid.values(),
        after=[moves[p] for p in unpaid],
        evidence=[*unpaid, receipt, keeper],
    )
    s.reply(f"I have filed five invoices, and sent the two unpaid ones to {keeper.first_name}.")
