from io import BytesIO

import pytest
from msoffcrypto.format.ooxml import OOXMLFile

from teachers_aid.chat import Attachment
from teachers_aid.errors import ReadError
from teachers_aid.reading import read_file
from tests.reading.test_question_sheets import saved, workbook


def encrypted(password):
    plain = saved(workbook(Quiz=["Question|Answer", "Capital of Peru?|Lima"]))
    out = BytesIO()
    OOXMLFile(BytesIO(plain.data)).encrypt(password, out)
    return Attachment.from_bytes(out.getvalue(), "quiz.xlsx")


def test_a_workbook_that_excel_opens_without_asking_is_read():
    file = read_file(encrypted("VelvetSweatshop"))

    assert file.sheet[0].correct == ["Lima"]
    assert "Capital of Peru?" in file.document.text


def test_a_workbook_with_a_real_password_is_refused():
    with pytest.raises(ReadError, match="password-protected"):
        read_file(encrypted("secret"))
