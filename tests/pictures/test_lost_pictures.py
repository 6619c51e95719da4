import pytest

from teachers_aid.course.lost_pictures import with_pictures_of

VALVE, PUMP = f"![The valve](picture:{'a1' * 16})", f"![The pump](picture:{'b2' * 16})"
SOURCE = f"""\
Close the valve before any repair.

{VALVE}

Figure 1: The valve

Prime the pump with clean water.

{PUMP}

Write the time in the log."""


def test_a_faithful_rewrite_is_left_as_it_is():
    assert (
        with_pictures_of(SOURCE, f"{PUMP}\n\nWords.\n\n{VALVE}") == f"{PUMP}\n\nWords.\n\n{VALVE}"
    )


def test_a_lost_picture_comes_back_with_its_caption_beside_the_words_that_it_stood_by():
    written = "Overview.\n\nFirst prime the pump.\n\nRepairs need a closed valve.\n\nLog it."

    assert with_pictures_of(SOURCE, written).split("\n\n") == [
        *("Overview.", "First prime the pump.", PUMP, "Repairs need a closed valve."),
        *(VALVE, "Figure 1: The valve", "Log it."),
    ]


def test_in_a_translation_it_goes_by_its_captions_number_or_by_its_place():
    written = "Cierra.\n\nFigura 1: La llave\n\nCeba la bomba.\n\nAnota."

    assert with_pictures_of(SOURCE, written).split("\n\n") == [
        *("Cierra.", VALVE, "Figura 1: La llave", "Ceba la bomba.", PUMP, "Anota."),
    ]


def test_it_stays_inside_a_list_and_outside_code():
    written = f"1. Prime the pump.\n2. Log it.\n\n{VALVE}\n\n```\nstart\n```"

    assert with_pictures_of(SOURCE, written).startswith(
        f"1. Prime the pump.\n\n   {PUMP}\n\n2. Log"
    )


def test_in_html_it_comes_back_as_html():
    written = f'<ul><li><p>Prime the pump.</p></li></ul><p><img src="picture:{"a1" * 16}"></p>'

    assert f'</ul>\n<p><img src="picture:{"b2" * 16}" alt="The pump"></p>' in with_pictures_of(
        SOURCE, written
    )


@pytest.mark.parametrize("wrong", [f"picture:{'a1' * 15}a", "valve.png"])
def test_an_address_that_was_copied_wrongly_is_put_right_in_its_place(wrong):
    written = f"{PUMP}\n\nWords.\n\n![The valve]({wrong})"

    assert with_pictures_of(SOURCE, written) == f"{PUMP}\n\nWords.\n\n{VALVE}"


def test_a_picture_that_was_made_up_goes():
    written = "One.\n\n![Chart](https://elsewhere.example/a.png)\n\n<img src=/media/b.png>\n\nTwo."

    assert with_pictures_of("Words.", written) == "One.\n\nTwo."
