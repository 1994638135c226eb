import math

import pytest

from cdviz.formats import FormatError, parse_data

CLEAN = {"dose": [0.5, 1200.25, -3.0], "cure": [1.0, 0.0, 2e-3]}


@pytest.mark.parametrize(
    "text",
    [
        "dose,cure\n0.5,1\n1200.25,0\n-3,0.002\n",
        "dose;cure\r\n0,5;1\r\n1200,25;0\r\n-3;2,0E-03\r\n",
        "dose;cure\n0,5;1\n1.200,25;0\n−3;0,002\n",
        "dose\tcure\n,5\t1\n1 200,25\t0\n-3\t0,002\n",
        'dose,cure\n"0,5",1\n"1200,25",0\n-3,"0,002"\n',
        'dose,cure\n0.5,TRUE\n"1,200.25",FALSE\n-3,.002\n',
        "\ufeffMy trial,\n\ndose,cure,\n0.5,1,\n\n1200.25,0,\n-3,0.002,\n,,\n",
        ",dose,cure\n0,0.5,1\n1,1200.25,0\n2,-3,0.002\n",
        '"dose" "cure"\n"1" 0.5 1\n"2" 1200.25 0\n"3" -3 0.002\n',
    ],
)
def test_every_spelling_gives_the_clean_table(text):
    assert parse_data(text).to_dict("list") == CLEAN


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a;b\n1,234;2\n5,678;3\n", "Line 2: in '1,234' the mark could"),
        ("a;b\n1.234;2\n5.678;3\n", "Line 2: in '1.234' the mark could"),
        ("a;b\n1,5;2\n5.25;3\n", "Line 2: '1,5' has a decimal comma, but '5.25' on line 3"),
        ("a,b\n1,5,2\n5,25,3\n", "Line 2: this row has 3 cells"),
        ("a,b\n1,5,2,5\n5,25,3,5\n", "row of column names|cells"),
        ("1.5,2\n3,4\n", "Line 1: the table starts with numbers"),
        ("a,a\n1,2\n", "more than one column is named 'a'"),
        ("id,a\nx,1\ny,2\nTotal,3\n", "Line 4: 'Total' starts a summary row"),
        ("", "needs a row of column names"),
    ],
)
def test_refusals(text, words):
    with pytest.raises(FormatError, match=words):
        parse_data(text)


def test_the_decimal_mark_can_be_named():
    assert [parse_data("a;b\n1,234;2\n", decimal=mark)["a"][0] for mark in ",."] == [1.234, 1234]


def test_gaps_are_missing_and_words_stay_words():
    table = parse_data("a,b,c\nNA,1_2,1\n2,high\n")
    assert math.isnan(table["a"][0]) and math.isnan(table["c"][1])
    assert table["b"].tolist() == ["1_2", "high"]
