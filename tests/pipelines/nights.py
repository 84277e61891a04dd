"""Two nights of a small crawl, with every status, every sort of object, and text that tries to be more than text."""

HOSTILE = '=1+1 "q" \'r\' \\" \\u0022 \\\\u0027 \\ \x07\x1b[2J <script>alert(1)</script> `;` //x ␛b␛_ 无人机 🚁\\'

FOUNDED = ("Norvale was founded in 2014.", "Norvale | was founded in | 2014")
MAKES = "Norvale | makes | drones"
NIGHT_ONE = {
    "https://a.example/about": (
        "Norvale is a drone maker. It employs 90 people. Norvale makes drones. Norvale is based in Tartu.",
        "Norvale | =description | a drone maker",
        "It | employs | 90 people",
        MAKES,
        "Norvale | is based in | Tartu",
    ),
    "https://b.example/news?q=a b|c": (
        "Kestrel Capital bought Norvale. Norvale did not acquire Brimlow Labs. They sued Brimlow Labs.",
        "Kestrel Capital | bought | Norvale",
        "Norvale | did not acquire | Brimlow Labs | negated",
        "They | sued | Brimlow Labs",
    ),
    "https://c.example/": FOUNDED,
    "https://d.example/": (
        "Ilse Varnik may visit the Oslo Fair.",
        "Ilse Varnik | may visit | the Oslo Fair | possible",
    ),
    "https://e.example/": ("Brimlow Labs joined Oslo Fair.", "Brimlow Labs | joined | Oslo Fair"),
    "javascript:alert(2)": (f"Brimlow Labs printed {HOSTILE}", f"Brimlow Labs | printed | {HOSTILE}"),
}
NIGHT_TWO = {url: page for url, page in NIGHT_ONE.items() if not url.startswith(("https://b.", "https://e."))} | {
    "https://a.example/about": (
        "Norvale is a drone maker. Norvale makes drones. Norvale is based in Riga.",
        "Norvale | =description | a drone maker",
        MAKES,
        "Norvale | is based in | Riga",
    ),
    "https://f.example/": (
        "Our reporter toured the hangar. NVR makes drones. NVR owns Brimlow Labs, a rival said.",
        "NVR | makes | drones",
        "NVR | owns | Brimlow Labs | reported",
    ),
}
