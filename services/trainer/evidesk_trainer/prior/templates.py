"""Short claims about a figure, made from templates, since no corpus here has any.

They teach that another figure for the same quantity is evidence, and the same figure for another is not.
"""

from random import Random

from evidesk.corpora.gold import GoldPair

# Each line words one quantity in several ways.
_QUANTITIES = """\
unemployment|the jobless rate|the number of people out of work
house prices|property values|the cost of a home
exports|sales abroad|goods shipped overseas
violent crime|violent offences|the number of assaults and murders
wages|average pay|workers' earnings
carbon emissions|CO2 output|greenhouse gas emissions
inflation|consumer prices|the cost of living
road deaths|traffic fatalities|the number killed in car crashes
school enrolment|pupil numbers|the number of children in school
hospital waiting times|waits for treatment|the time that patients wait
the birth rate|births|the number of babies born
public debt|government borrowing|the national debt
smoking|tobacco use|the share of adults who smoke
oil production|crude output|the amount of oil pumped
voter turnout|participation in elections|the share of people who voted
child poverty|the number of poor children|poverty among children
rents|the cost of renting|what tenants pay
profits|net income|the company's earnings
rail fares|train ticket prices|the cost of rail travel
deforestation|forest loss|the area of forest cleared
defence spending|the military budget|spending on the armed forces
car sales|new vehicle registrations|the number of cars sold
measles cases|measles infections|the number of people with measles
the wheat harvest|wheat yields|grain production
electricity use|power consumption|demand for electricity
homelessness|rough sleeping|the number of people without a home
the economy|GDP|economic output
the prison population|the number of inmates|prisoner numbers
tax revenue|tax receipts|the money raised in taxes
rainfall|precipitation|the amount of rain"""
_CHANGES = (
    "rose|fell|grew by|dropped|increased by|declined|went up|went down|jumped|shrank by|climbed|slid by"
    "|ended up|came down by"
)
_CLAIMS = (
    "{quantity} {change} {figure} in {year}",
    "{quantity} {change} {figure} last year",
    "in {year}, {quantity} {change} {figure}",
    "{quantity} in {place} {change} {figure} in {year}",
    "{quantity} doubled since {year}",
    "{quantity} hit a record high in {year}",
)
_REPORTS = (
    *_CLAIMS[:4],
    "{quantity} {change} {figure}",
    "{source} said that {quantity} {change} {figure} in {year}",
    "according to {source}, {quantity} {change} {figure} on the year before",
    "figures from {source} show a change of {figure} in {quantity} during {year}",
    "{quantity} barely changed in {year}, {source} reported",
    "{source} found no sign of a fall in {quantity} that year",
    "{year} saw the lowest level of {quantity} in a decade",
)
_ASIDES = (
    "{source} publishes its figures on {quantity} every quarter",
    "read more about {quantity}",
    "about {figure} of readers answered our survey",
    "{source} moved to new offices in {place} in {year}",
    "subscribe now and save {figure}",
    "a service charge of {figure} has applied since {year}",
)
_SOURCES = "the ministry|the statistics office|a new study|an industry group|the agency|one analyst"
_PLACES = "Spain|Ohio|the capital|Kenya|Scotland|the region|Brazil|India"


def statistic_pairs(claims: int, random: Random) -> list[GoldPair]:
    return [pair for _ in range(claims) for pair in _pairs(random)]


def _pairs(random: Random) -> list[GoldPair]:
    own, other = (line.split("|") for line in random.sample(_QUANTITIES.splitlines(), 2))
    facts = {"year": random.randint(1995, 2025), "place": random.choice(_PLACES.split("|"))}
    figure = _figure(random)

    def sentence(templates: tuple[str, ...], wordings: list[str], same_figure: float) -> str:
        text = random.choice(templates).format(
            quantity=random.choice(wordings),
            change=random.choice(_CHANGES.split("|")),
            figure=figure if random.random() < same_figure else _figure(random),
            source=random.choice(_SOURCES.split("|")),
            **facts,
        )
        return text[0].upper() + text[1:]

    claim = sentence(_CLAIMS, own[:1], 1) + random.choice(("", "."))
    return [
        GoldPair(claim, sentence(_REPORTS, own, 0.4) + ".", True, "train"),
        GoldPair(claim, sentence(_REPORTS, other, 0.7) + ".", False, "train"),
        GoldPair(claim, sentence(random.choice((_ASIDES, _REPORTS)), other, 1) + ".", False, "train")
        if random.random() < 0.7
        else GoldPair(claim, sentence(_ASIDES, own, 1) + ".", False, "train"),
    ]


def _figure(random: Random) -> str:
    return random.choice((f"{random.randint(2, 60)}%", f"{random.uniform(0.5, 20):.1f}%"))
