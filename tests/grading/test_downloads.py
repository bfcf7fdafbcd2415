"""From a download to one submission per student, and from a roster to their real ids. No kernel runs here."""

import io
import json
import zipfile

import pytest

import tot_lab as tl
from tot_lab.course.master import read_master
from tot_lab.grading import uploads as uploading
from tot_lab.grading.enrolment import enrol
from tot_lab.grading.roster import read_roster
from tot_lab.grading.submissions import gather
from tot_lab.grading.work import WorkReader


def notebook(student_id):
    return json.dumps({"cells": [{"cell_type": "code", "source": f"student_id = {student_id!r}\nbfs_order = 'S'"}]})


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture(params=["zip", "folder"])
def found(request, tmp_path, copy):
    reader = WorkReader(read_master(copy.path))

    def found(files):
        source = tmp_path / "download.zip"
        source.write_bytes(zipped(files))
        if request.param == "folder":
            folder = tmp_path / "download"
            zipfile.ZipFile(source).extractall(folder)
            source = folder
        return gather(uploading.uploads(source), reader)

    return found


def typed(submissions):
    return {each.student: each.work and each.work.typed_id for each in submissions}


def test_canvas(found):
    submissions = found(
        {
            "lovelaceada_101_9_hw.ipynb": notebook("old"),
            "lovelaceada_101_10_hw-1.ipynb": notebook("new"),
            "lovelaceada_101_11_hw.pdf": "%PDF",
            "de_la_peñajosé_LATE_102_12_set_3_4_final.ipynb.json": notebook("josé"),
            "leekim_103_13_work.zip": zipped({"work/a.ipynb": notebook("kim1"), "__MACOSX/work/._a.ipynb": "\0"}),
            "leekim_104_14_renamed.txt": notebook("kim2"),
            "turingalan_105_15_notes.docx": "PK",
            ".DS_Store": "\0",
        }
    )
    expected = {"lovelaceada": "new", "de_la_peñajosé": "josé", "leekim_103": "kim1", "leekim_104": "kim2"}
    assert typed(submissions) == expected | {"turingalan": None}
    notes = {each.lms_id("canvas"): " ".join(each.notes()) for each in submissions}
    assert notes["101"] == "2 attempts: the latest, lovelaceada_101_10_hw-1.ipynb, counts."
    assert notes["102"] == "Handed in late." and "docx is not a notebook" in notes["105"]


def test_a_digit_in_a_canvas_name(found, tmp_path, copy):
    names = ["smith3rdjohn_101_9_hw.ipynb", "2pac_LATE_102_10_set_3_4_x.ipynb", "group_7_LATE_103_11_hw.ipynb"]
    submissions = found({name: notebook(name) for name in names})
    ids = {each.student: each.lms_id("canvas") for each in submissions}
    assert ids == {"smith3rdjohn": "101", "2pac": "102", "group_7": "103"}
    upload = uploading.Upload(("group_7_104_12_hw.ipynb",), 0, notebook("x").encode())
    (submission,) = gather([upload], WorkReader(read_master(copy.path)), canvas_ids={"104"})
    assert (submission.student, submission.lms_id("canvas")) == ("group_7", "104")


def test_moodle(found):
    submissions = found(
        {
            "Ada Lovelace_7_assignsubmission_file/hw.ipynb": notebook("ada"),
            "Ada Lovelace_7_assignsubmission_file/.ipynb_checkpoints/hw-checkpoint.ipynb": notebook("old"),
            "José Peña_8_assignsubmission_file_/bob_1_2_hw.ipynb": notebook("josé"),
            "Kim Lee_9_assignsubmission_file_hw.ipynb": notebook("kim"),
        }
    )
    assert typed(submissions) == {"Ada Lovelace": "ada", "José Peña": "josé", "Kim Lee": "kim"}
    assert [each.lms_id("moodle") for each in submissions] == ["7", "8", "9"]


def test_plain_files_folders_and_zips(found):
    files = {
        "class/a.b.IPYNB": notebook("ab"),
        "class/ada.ipynb": notebook("ada"),
        "class/ada (1).ipynb": notebook("ada"),
        "class/bob.ipynb.json": notebook("bob"),
        "class/late/cy_2026_03_14.ipynb": notebook("cy"),
        "class/dee/03-classical-search.ipynb": notebook("dee"),
        "class/eve/hw.ipynb": notebook("eve"),
        "class/fay/hw.ipynb": notebook("fay"),
        "class/gus.zip": zipped({"final.ipynb": notebook("gus")}),
        "class/section.zip": zipped({"hal.ipynb": notebook("hal"), "ivy.ipynb": notebook("ivy")}),
        "class/broken.zip": "PK nothing",
        "class/README.txt": "The class of 2026",
    }
    submissions = found(files)
    same = {name: name for name in ("ada", "bob", "dee", "eve", "fay", "gus", "hal", "ivy")}
    assert typed(submissions) == same | {"a.b": "ab", "cy_2026_03_14": "cy", "broken": None}
    assert next(each for each in submissions if each.student == "ada").counted.file == "ada (1).ipynb"


def test_an_archive_cannot_write_outside_and_has_limits(tmp_path, monkeypatch):
    inner = tmp_path / "a/b"
    inner.mkdir(parents=True)
    monkeypatch.chdir(inner)
    names = ["../../up.ipynb", f"{tmp_path}/absolute.ipynb", "..\\..\\back.ipynb"]
    crowd = zipped(dict.fromkeys(map(str, range(20_001)), ""))
    source = inner / "class.zip"
    source.write_bytes(zipped(dict.fromkeys(names, notebook("x")) | {"crowd.zip": crowd}))
    uploads = {upload.path[-1]: upload for upload in uploading.uploads(source)}
    assert len(uploads) == 4 and "20,000 entries" in uploads["crowd.zip"].fault
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [source]
    vast = bytearray(zipped({"a.ipynb": "{}"}))
    at = vast.index(b"PK\1\2") + 24  # the size that the directory declares
    vast[at : at + 4] = (2 * 1000**3 + 1).to_bytes(4, "little")
    for content, told in ((crowd, "20,000 entries"), (vast, "2 GB"), (b"text", "not a zip")):
        source.write_bytes(content)
        with pytest.raises(tl.BadInput, match=told):
            list(uploading.uploads(source))


def test_a_link_is_not_followed(tmp_path, copy):
    (tmp_path / "ada.ipynb").symlink_to(copy.path)
    (upload,) = uploading.uploads(tmp_path)
    assert upload.content == b"" and "link" in upload.fault


ROSTER = "Student ID,Name\n0017,Ada Lovelace\ns18,José Peña\n"


@pytest.mark.parametrize(
    "content",
    [
        ROSTER.encode("utf-8-sig"),
        ROSTER.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        ROSTER.replace(",", "\t").encode("utf-16"),
        ("sep=,\nClass list, autumn\n\n" + ROSTER.replace("\n", ",,\n,,\n")).encode(),
        ' NAME , student_id\n"Ada Lovelace", ="0017"\nJosé Peña , s18\n"Ada Lovelace",0017'.encode(),
        "Surname,First name,ID number\rLovelace,Ada,0017\rPeña,José,s18".encode(),
    ],
)
def test_a_roster_however_it_was_saved(tmp_path, content):
    path = tmp_path / "roster.csv"
    path.write_bytes(content)
    assert [(p["student id"], p["name"]) for p in read_roster(path)] == [("0017", "Ada Lovelace"), ("s18", "José Peña")]


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (b"17,Ada\n", "header row"),
        (b"id\n", "no student"),
        (b"id,name\n1,Ada\n1,Bob", "line 3"),
        (zipped({"a": "b"}), "CSV"),
    ],
)
def test_a_roster_that_cannot_be_used_is_refused_with_the_cause(tmp_path, content, told):
    path = tmp_path / "roster.csv"
    path.write_bytes(content)
    with pytest.raises(tl.BadInput, match=told):
        read_roster(path)


def test_files_are_matched_to_the_roster_and_never_by_a_borrowed_id(found, tmp_path):
    path = tmp_path / "roster.csv"
    path.write_text(ROSTER + "s19,Kim Lee\ns20,Al Turing\n21,Absent Abe\n", "utf-8")
    files = {"hw3_Lovelace_Ada.ipynb": "0017", "S18.ipynb": "s19", "Untitled4.ipynb": "s20", "visitor.ipynb": "s18"}
    submissions, _ = enrol(found({name: notebook(id_) for name, id_ in files.items()}), read_roster(path))
    assert typed(submissions) == {"0017": "0017", "s18": "s19", "s19": None, "s20": "s20", "21": None, "visitor": "s18"}
    assert ["only by the id" in str(submissions[3].flags), "Not on the roster" in str(submissions[5].flags)] == [
        True
    ] * 2
