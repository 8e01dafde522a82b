"""What each kind of comparison must notice, and what it must let pass. All people and places are invented."""
# A case is one line, so that the tables can be read down.
# ruff: noqa: E501

import pytest

from evidesk.comparison import Pile, SourceSentence, Statement, candidates, compare

QUOTE = [
    "Mayor Ada Voss opened the ferry terminal.",
    '"For us not to be able to fix the harbour wall has been something that is distressing," she said.',
    '"We waited ten years," Voss said, "and we will not wait for another storm."',
    'Tomas Reel, the harbour master, disagreed: "The wall is sound. It needs 20% more stone."',
]
DEBATE = [
    SourceSentence(
        "The night curfew was ruled unlawful because it singled out young men.", speaker="Lena Holm"
    ),
    SourceSentence("We, um, cut burglaries in the old town by half.", speaker="Dara J Trent"),
    SourceSentence("That is simply wrong.", speaker="Ada Voss"),
]
CHECKS = ("Region", "Permit", "Handgun", "Long gun", "Totals")
TABLE = [
    SourceSentence(row, title="Firearm checks", columns=CHECKS)
    for row in (
        "Telland\t21,550\t56,941\t51,300\t129,791",
        "West Telland\t1,204\t8,315\t9,120\t18,639",
        "Marovia\t15,907\t50,796\t28,981\t95,684",
        "Totals\t804,006\t671,330\t761,121\t2,236,457",
    )
]
YEARS = [
    SourceSentence(row, columns=("Area", "Year", "Murder", "Murder / Rate per 100,000", "Burglary"))
    for row in (
        "Telland\t2015\t754\t5.9\t46,260",
        "Telland\t2016\t1,054\t8.2\t42,095",
        "Telland\tPercent change\t+39.8\t+39.0\t-9.0",
        "Marovia\t2015\t492\t10.5\t9,100",
        "Marovia\t2016\t554\t11.8\t9,300",
    )
]
COUNTRIES = [
    SourceSentence(row, columns=("Country", "Population (millions)", "Area (km²)", "Capital"))
    for row in ("Telland\t8.9\t83,879\tOsk", "Marovia\t11.5\t30,689\tPort Sela")
]
FUND = ["The council is spending $500 million on access to mental health care."]
KILLINGS = ["Killings in Telland went from 754 to 1,054 last year."]
RATE = ["Unemployment in Telland rose by 2 percentage points."]
OPENED = ["The bridge over the Sela opened on Tuesday, 12 March 2019."]
EDITOR = ["The paper's editor Jon Sopek met Attorney General Lora Lind in South Telland."]

NOTICED = [
    # The sources, the statement, the kind, the words marked, and the line.
    (QUOTE, "“Not to be able to fix the harbour wall has been something that is devastating,” she said.", "quote", "devastating", "Ada Voss said “distressing”"),
    (QUOTE, "“We waited ten long years,” Voss said.", "quote", "long", "The source doesn't have “long” here"),
    (QUOTE, "“We will wait for another storm,” Voss said.", "quote", "will wait", "The quote leaves out “not”"),
    (QUOTE, "“Nobody here believes the engineers,” Voss said.", "quote", "Nobody here believes the engineers", "These words are in no source"),
    (QUOTE, "“The wall is sound,” Voss said.", "speaker", "Voss", "Tomas Reel said this"),
    (QUOTE, "“We waited ten years,” said Tomas Reel.", "speaker", "Tomas Reel", "Voss said this"),
    (DEBATE, "“The night curfew was ruled unlawful,” Ada Voss fired off.", "speaker", "Ada Voss", "Lena Holm said this"),
    (DEBATE, "Voss said that the curfew had been ruled unlawful.", "speaker", "Voss", "Lena Holm said this"),
    (FUND, "It is spending $300 million on mental health care.", "figure", "$300 million", "The source has $500 million"),
    (FUND, "It is spending $500bn on mental health care.", "figure", "$500bn", "The source has $500 million"),
    (FUND, "It is spending 500 million euros on mental health care.", "figure", "500 million euros", "The source has $500 million"),
    (FUND, "It is spending more than $600 million on mental health care.", "figure", "$600 million", "The source has $500 million"),
    (["The tunnel is 12 km long."], "The tunnel is 12 miles long.", "figure", "12 miles", "The source has 12 km"),
    (RATE, "Unemployment in Telland rose by 2 percent.", "figure", "2 percent", "The source has 2 percentage points"),
    (["The grant covers only half of the rent."], "The grant covers a third of the rent.", "figure", "a third", "The source has half"),
    (["Some 40% of voters stayed home."], "Three in five voters stayed home.", "figure", "Three in five", "The source has some 40%"),
    (["The rate was down by 0.8 percentage point, to 4.9 percent from 5.7 percent."], "The rate was down by 0.8 percent.", "figure", "0.8 percent", "The source has 0.8 percentage point"),
    (TABLE, "Telland ran twice as many checks as Marovia.", "arithmetic", "twice", "129,791 is 1.4 times 95,684"),
    (YEARS, "Telland's murder rate was 5.9 per 100,000 in 2016.", "table", "5.9", "That is Telland (2015)'s figure; Telland (2016) has 8.2"),
    (["Voss was made chief on March 24, 2014.", "She had joined in 2013."], "Voss was made chief in March 2013.", "date", "March 2013", "The source has March 24, 2014"),
    (["Nearly 900 boats were lost."], "More than 900 boats were lost.", "figure", "900", "The source has nearly 900"),
    (["Voss won 68% of the vote.", "Reel won 62% in the harbour ward."], "Reel won 68% in the harbour ward.", "figure", "68%", "The source has 62%"),
    (TABLE, "Telland logged 50,796 checks for handguns.", "table", "50,796", "That is Marovia's figure; Telland has 56,941"),
    (TABLE, "West Telland logged 56,941 checks for handguns.", "table", "56,941", "That is Telland's figure; West Telland has 8,315"),
    (TABLE, "Telland logged 21,550 checks for handguns.", "table", "21,550", "That is the figure for “Permit”; “Handgun” has 56,941"),
    (TABLE, "Telland logged 65,000 checks for handguns.", "table", "65,000", "The table has 56,941 for Telland, under “Handgun”"),
    (YEARS, "Telland had 754 murders in 2016.", "table", "754", "That is Telland (2015)'s figure; Telland (2016) has 1,054"),
    (TABLE, "West Telland ran more than 50,000 checks.", "table", "50,000", "The table has 18,639 for West Telland, under “Totals”"),
    (TABLE, "Telland ran fewer handgun checks than Marovia.", "table", "fewer", "Telland has 56,941, and Marovia has 50,796"),
    (COUNTRIES, "The capital of Marovia is Osk.", "table", "Osk", "That is Telland's; Marovia has Port Sela"),
    (KILLINGS, "Killings jumped from 754 to 1,054, a rise of 28 percent.", "arithmetic", "28 percent", "754 to 1,054 is a rise of 39.8%"),
    (KILLINGS, "Killings in Telland rose 28 percent last year.", "arithmetic", "28 percent", "754 to 1,054 is a rise of 39.8%"),
    (KILLINGS, "Killings tripled, from 754 to 1,054.", "arithmetic", "tripled", "1,054 is 1.4 times 754"),
    (KILLINGS, "Killings fell from 754 to 1,054.", "arithmetic", "fell", "754 to 1,054 is a rise"),
    ([], "The rate rose 2 percent, from 4% to 6%.", "arithmetic", "2 percent", "4% to 6% is 2 percentage points, or 50%"),
    ([], "Only 12 of the 80 wells, or 25 percent, were tested.", "arithmetic", "25 percent", "12 of 80 is 15%"),
    (["Inspectors tested 12 of the 80 wells."], "Inspectors tested a quarter of the wells.", "arithmetic", "a quarter", "12 of 80 is 15%"),
    ([], "Voss won by 5,400 to 4,100, a margin of more than 2,000.", "arithmetic", "2,000", "5,400 and 4,100 differ by 1,300"),
    ([], "Its 120 nurses and 45 doctors make a total of 185.", "arithmetic", "185", "120 and 45 make 165"),
    (COUNTRIES, "Telland and Marovia have a combined population of 22.4 million.", "arithmetic", "22.4 million", "8.9 and 11.5 make 20.4 million"),
    (OPENED, "The bridge opened in 2009.", "date", "2009", "The source has 12 March 2019"),
    (OPENED, "The bridge opened on March 21.", "date", "March 21", "The source has 12 March 2019"),
    (OPENED, "The bridge over the Sela opened on a Thursday.", "date", "Thursday", "The source has Tuesday"),
    (EDITOR, "Sopek met Lind in North Telland.", "name", "North Telland", "The source has South Telland"),
    (["The boats were built in Sweden."], "The boats were built in Norway.", "name", "Norway", "The source has Sweden"),
    (EDITOR, "Lora Lind, the deputy attorney general, met an editor.", "name", "deputy attorney general", "The source has “Attorney General”"),
    (EDITOR, "Senator Lora Lind met an editor.", "name", "Senator", "The source has “Attorney General”"),
    (EDITOR, "Lind met the editor Jon Sopeck.", "name", "Sopeck", "The source spells it Sopek"),
    (EDITOR, "Sopeck met Lind.", "name", "Sopeck", "The source spells it Sopek"),
    (DEBATE, "The curfew came up when Lena Holme spoke.", "name", "Holme", "The source spells it Holm"),
    (["We would lose jobs and maybe have another recession."], "The plan will bring another recession.", "strength", "will", "The source has “maybe have another recession”"),
    (["The clerk allegedly stole the harbour fees."], "The clerk stole the harbour fees.", "strength", "stole", "The source has “allegedly stole”"),
    (["Coffee was associated with a lower risk of stroke."], "Coffee causes a lower risk of stroke.", "strength", "causes", "The source has “associated”"),
    (["Most unions backed Voss."], "All unions backed Voss.", "strength", "All", "The source has “Most”"),
    (["Exports of fish fell 4% in May."], "Fish exports grew 4% in May.", "strength", "grew", "The source has “fell”"),
    (["The crime rate decreased by 1.4 percent."], "The crime rate increased 1.4 percent.", "strength", "increased", "The source has “decreased”"),
    (["Maybe the yard has to close."], "The yard will shut.", "strength", "will", "The source has “Maybe the yard”"),
    (YEARS, "Burglaries fell in Marovia.", "strength", "fell", "The table goes from 9,100 to 9,300"),
    (["Energy Minister Lora Lind spoke."], "Lora Lind, the finance minister, spoke.", "name", "finance minister", "The source has “Energy Minister”"),
    (YEARS, "Burglaries in Telland rose 9 percent.", "strength", "rose", "The table has a fall: -9.0"),
    (YEARS, "Burglaries rose in Telland.", "strength", "rose", "The table has a fall: -9.0"),
    (["Reel would not concede on Tuesday."], "Reel conceded on Tuesday.", "negation", "conceded", "The source has “not concede”"),
    (["The mayor signed the contract."], "The mayor never signed the contract.", "negation", "never", "The source has no “never” here"),
]  # fmt: skip

PASSED = [
    # The sources, the statement, and the agreement that it earns.
    (QUOTE, "Voss called it “something that is distressing”.", "quote_agrees"),
    (QUOTE, "“Not to be able to fix the harbour wall … is distressing,” Voss said.", "quote_agrees"),
    (QUOTE, "“[N]ot to be able to fix [it] has been something that is distressing,” she said.", "quote_agrees"),
    (QUOTE, "‘We waited ten years, and we will not wait for another storm,’ the mayor said.", "quote_agrees"),
    (QUOTE, "«It needs twenty percent more stone», he said.", "quote_agrees"),
    (DEBATE, "“We cut burglaries in the old town by half,” Trent said.", "speaker_agrees"),
    (QUOTE, "“To fix the harbour wall has been something that is distressing,” said Voss.", "speaker_agrees"),
    (QUOTE, "“The wall is sound,” Mr Reel said of Voss's plan.", "speaker_agrees"),
    (["The fund holds $2,236,457."], "The fund holds $2.2m.", "figure_agrees"),
    (["The port handled 295,891 crates."], "The port handled nearly 300,000 crates.", "figure_agrees"),
    (["The port handled 295,891 crates."], "The port handled more than a quarter of a million crates.", "figure_agrees"),
    (["The port handled 295,891 crates."], "The port handled hundreds of thousands of crates.", "figure_agrees"),
    (["Crime fell for the 15th year."], "Crime fell for the fifteenth year.", "figure_agrees"),
    (["Some 21% of voters stayed home."], "One in five voters stayed home.", "figure_agrees"),
    (["Some 41.6% of voters stayed home."], "More than four in ten voters stayed home.", "figure_agrees"),
    (["The repair will take six months."], "The repair will take half a year.", "figure_agrees"),
    (["Egg prices fell for the fourth consecutive month."], "Egg prices have fallen for four months.", "figure_agrees"),
    (["Night work raised the risk (hazard ratio 1.42, 95% CI 1.25-1.61)."], "Night work raised the risk by 42 percent.", "figure_agrees"),
    (["Reel has torn out 150 of his 450 acres."], "Reel has torn out a third of his orchard.", "arithmetic_agrees"),
    (["The yard cut its staff from 3,200 to 2,400."], "That comes to 800 jobs.", "arithmetic_agrees"),
    (["Voss became chief on March 24, 2014.", "She quit on April 3, 2014."], "Voss quit after ten days.", "arithmetic_agrees"),
    (["It is the worst deal maybe ever signed, and certainly ever signed here."], "“It is the worst deal … ever signed here,” she said.", "quote_agrees"),
    (["Crime is one-half of what it was."], "Crime has halved.", "figure_agrees"),
    (["The tunnel is 12 km long."], "The tunnel is about 7.5 miles long.", "figure_agrees"),
    (["She has 18 months left."], "She has a year and a half left.", "figure_agrees"),
    (["The bay reached 86°F."], "The bay reached 30 degrees Celsius.", "figure_agrees"),
    (["The margin rose 46 basis points."], "The margin rose 0.46 percentage points.", "figure_agrees"),
    (["It will cost $3 to $4 billion."], "It will cost at least $3 billion.", "figure_agrees"),
    (TABLE, "The bureau ran 2.2 million firearm checks.", "table_agrees"),
    (TABLE, "Marovia alone accounted for nearly 96,000.", "table_agrees"),
    (YEARS, "Marovia's murder rate reached 11.8 per 100,000 residents.", "table_agrees"),
    (COUNTRIES, "Telland covers roughly 32,400 square miles.", "table_agrees"),
    (KILLINGS, "Killings jumped from 754 to 1,054, a rise of 40 percent.", "arithmetic_agrees"),
    (KILLINGS, "Killings in Telland rose by 300 last year.", "arithmetic_agrees"),
    (["Voss had 5,412 votes and Reel 4,100."], "Voss won by 5,412 to 4,100, a lead of about 1,300.", "arithmetic_agrees"),
    (["Six of the nine members are women."], "Two thirds of the members are women.", "arithmetic_agrees"),
    (["It opened in 1990 and closed in 2015."], "It closed after 25 years.", "arithmetic_agrees"),
    (COUNTRIES, "Telland and Marovia have a combined population of 20.4 million.", "arithmetic_agrees"),
    (TABLE, "Telland made 8.5% of all handgun checks.", "arithmetic_agrees"),
    (TABLE, "Handguns made up just over half of Marovia's checks.", "arithmetic_agrees"),
    (['It says: "[T]he wall [at Osk] is sound."'], "“The wall is sound,” it says.", "quote_agrees"),
    (["Voss leads Reel 47% to 41%."], "Voss is six points ahead of Reel.", "arithmetic_agrees"),
    (KILLINGS, "Killings went from 754 to 1,054, or about 40 percent.", "arithmetic_agrees"),
    ([SourceSentence("Harbour Ferry\t96", columns=("Route", "On time (%)"))], "The ferry is 96 percent on time.", "table_agrees"),
    (OPENED, "The bridge opened on Mar. 12th, 2019.", "date_agrees"),
    (OPENED, "The bridge opened on 2019-03-12.", "date_agrees"),
    (OPENED, "The bridge opened before 2020.", "date_agrees"),
    (OPENED, "The bridge opened in the 2010s.", "date_agrees"),
    (EDITOR, "Ms Lind, the attorney general, met Sopek.", "title_agrees"),
    (["The boats were built in Sweden for José Ruiz."], "Jose Ruiz's boats are Swedish.", "name_agrees"),
    (["The Port Sela Harbour Trust was sued in the United States."], "The PSHT was sued in the U.S.", "name_agrees"),
    (["Exports of fish fell 4% in May."], "Fish exports dropped 4% in May.", "direction_agrees"),
    (["The plan may cause a recession."], "The plan could bring on a recession.", None),
    (["Reel would not concede on Tuesday."], "Reel refused to concede on Tuesday.", None),
    (["Voss won against Reel."], "Reel lost to Voss.", None),
    (["The boats were built in Sweden."], "The boats were not built in Norway.", None),
]  # fmt: skip


def compared(sources, text, language="en"):
    """The passage is what the look-ups offer, or else every sentence."""
    sentences = [
        SourceSentence(each, language=language) if isinstance(each, str) else each for each in sources
    ]
    pile, statement = Pile(sentences), Statement(text, language=language)
    return compare(statement, pile, candidates(statement, pile) or range(len(sentences)))


@pytest.mark.parametrize(
    ("sources", "text", "kind", "marked", "line"), NOTICED, ids=[row[1] for row in NOTICED]
)
def test_an_error_is_noticed(sources, text, kind, marked, line):
    reason = compared(sources, text).reasons[0]

    assert (reason.kind, text[reason.start : reason.end], reason.text) == (kind, marked, line)


@pytest.mark.parametrize(("sources", "text", "agreement"), PASSED, ids=[row[1] for row in PASSED])
def test_a_right_statement_passes(sources, text, agreement):
    result = compared(sources, text)

    assert [reason for reason in result.reasons if reason.is_difference or agreement] == []
    assert not result.signals["any_differs"]
    assert agreement is None or result.signals[agreement] == 1


@pytest.mark.parametrize(
    ("language", "source", "right", "wrong"),
    [
        ("de", "Die Brücke kostete 3,5 Mio. Euro.", "Die Brücke kostete 3.500.000 €.", "Die Brücke kostete 3,5 Milliarden Euro."),
        ("de", "„Wir haben zehn Jahre gewartet“, sagte sie.", "»Wir haben zehn Jahre gewartet«.", "„Wir haben zehn Jahre geschwiegen“."),
        ("es", "El paro subió un 12 % en marzo.", "El paro aumentó un doce por ciento.", "El paro bajó un 12 % en marzo."),
        ("fr", "Le pont a ouvert le 4 juillet 2019.", "Le pont a ouvert en juillet 2019.", "Le pont a ouvert en juin 2019."),
        ("ru", "Мост стоил 3,5 млн долларов.", "Мост стоил 3 500 000 долларов.", "Мост стоил 3,5 млрд долларов."),
        ("ar", "بلغت تكلفة الجسر ٣٥٠ دينارا", "بلغت تكلفة الجسر 350 دينارا", "بلغت تكلفة الجسر 530 دينارا"),
        ("fi", "Sillan hinta nousi 12 prosenttia.", "Sillan hinta nousi 12 %.", "Sillan hinta nousi 21 %."),
    ],
)  # fmt: skip
def test_other_languages_are_compared(language, source, right, wrong):
    assert compared([source], right, language).reasons == []
    assert compared([source], wrong, language).signals["any_differs"] == 1


def test_a_reason_marks_the_cell_that_was_meant():
    [reason] = compared(TABLE, "Telland logged 50,796 checks for handguns.").reasons

    assert (reason.sentence, reason.cell) == (0, 2)
    assert TABLE[0].text[reason.source_start : reason.source_end] == "56,941"


def test_a_quotation_that_an_earlier_sentence_opened_is_compared():
    pile = Pile([SourceSentence(text) for text in QUOTE])

    result = compare(Statement("It needs 20% more sand.”", ("Reel said: “The wall is sound.",)), pile, [3])

    assert [reason.text for reason in result.reasons] == ["Tomas Reel said “stone”"]
