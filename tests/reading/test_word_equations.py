import pytest

from teachers_aid.outline import make_outline
from tests.reading.ooxml_files import p, run, word


def t(text):
    return text if text.startswith("<") else f"<m:r><m:t>{text}</m:t></m:r>"


def m(tag, settings="", **arguments):
    parts = "".join(f"<m:{name}>{t(value)}</m:{name}>" for name, value in arguments.items())
    return f"<m:{tag}><m:{tag}Pr>{settings}</m:{tag}Pr>{parts}</m:{tag}>"


HALF = m("f", num="1", den="2")
MATRIX_ROW = f"<m:mr><m:e>{t('1')}</m:e><m:e>{t('0')}</m:e></m:mr>"


@pytest.mark.parametrize(
    ("equation", "expected"),
    [
        (m("f", num="a+b", den="2c"), "(a+b)/(2c)"),
        (t("3") + HALF, "3 1/2"),
        (HALF + t("bh"), "(1/2)bh"),
        (m("f", num=HALF, den="3"), "(1/2)/3"),
        (m("sSup", e=HALF, sup="2"), "(1/2)<sup>2</sup>"),
        (m("sSup", e="e", sup=m("sSup", e="x", sup="2")), "e<sup>x²</sup>"),
        (m("sSubSup", e="x", sub="i", sup="2"), "x<sub>i</sub><sup>2</sup>"),
        (m("rad", deg="3", e="x+1"), "<sup>3</sup>√(x+1)"),
        (t("2") + m("rad", deg="5", e="x"), "2 <sup>5</sup>√x"),
        (m("rad", deg="", e="2") + t("x"), "√(2)x"),
        (
            m("nary", '<m:chr m:val="∑"/>', sub="k=1", sup="n", e="k"),
            "∑<sub>k=1</sub><sup>n</sup> k",
        ),
        (m("func", fName="sin", e="2x"), "sin(2x)"),
        (m("d", '<m:begChr m:val="["/>', e="0,1"), "[0,1)"),
        (m("d", e=f"<m:m>{MATRIX_ROW * 2}</m:m>"), "(1, 0; 1, 0)"),
        (m("bar", '<m:pos m:val="top"/>', e="x"), "x\u0305"),
        (t("x") + f"<w:del>{t('+1')}</w:del><w:ins>{t('+2')}</w:ins>", "x+2"),
    ],
)
def test_an_equation_is_written_on_one_line_without_changing_its_meaning(equation, expected):
    assert word(p(f"<m:oMath>{equation}</m:oMath>")).text == expected


def test_a_power_stays_raised_in_a_title_that_is_made_from_text():
    document = word(p(run("The area is πr") + run("2", '<w:vertAlign w:val="superscript"/>')))

    assert make_outline([document]).lessons[0].title == "The area is πr²"
