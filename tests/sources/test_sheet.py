import pytest

from farvox.errors import InputError
from farvox.sources import sheet

PLAIN = "id,path,speaker,channel,start,room\n007,录音/a b.wav,0012,1,0.5,=1+1\n1e3,c.flac,NA,,,大 厅\n"
AS_SAVED = {
    "plain": PLAIN,
    "tabs": PLAIN.replace(",", "\t"),
    "semicolons and a decimal comma": PLAIN.replace(",", ";").replace("0.5", "0,5"),
    "Windows": "\ufeff" + PLAIN.replace("\n", "\r\n").replace("/", "\\"),
    "old Mac": PLAIN.replace("\n", "\r"),
    "title and blank rows": "My recordings,,,\n\n" + PLAIN.replace("\n", "\n,,,,,\n\n"),
    "Excel's hint": "sep=;\n" + PLAIN.replace(",", ";"),
    "spaces and capitals": PLAIN.replace(",", " , ").replace("path", "Path"),
    "quotes": '"' + PLAIN.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "empty last columns": PLAIN.replace("\n", ",,\n"),
    "pandas": "," + PLAIN.replace(",1,", ",1.0,").replace("\n0", "\n0,0").replace("\n1", "\n1,1"),
}


def read(folder, content):
    path = folder / "sheet.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(sheet.read(path))


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_sheet_means_the_same_however_it_was_saved(tmp_path, form):
    first = {
        "id": "007",
        "group": "007",
        "path": f"{tmp_path}/录音/a b.wav",
        "speaker": "0012",
        "room": "=1+1",
    }
    second = {"id": "1e3", "group": "1e3", "path": f"{tmp_path}/c.flac", "speaker": "NA", "room": "大 厅"}
    assert read(tmp_path, AS_SAVED[form]) == [first | {"channel": 1, "start": 0.5}, second]


def test_rows_without_ids_are_named_after_their_place(tmp_path):
    rows = read(tmp_path, "path,channel,start\n./x/a b.wav,,\nc.wav,0,\nc.wav,1,\nc.wav,1,2.5\n")
    assert [row["id"] for row in rows] == ["x/a_b", "c-channel0", "c-channel1", "c-channel1-start2.5"]


def test_an_absolute_path_stays_as_it_is(tmp_path):
    assert read(tmp_path, "path\n/data/a.wav\n")[0]["path"] == "/data/a.wav"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", ": no header with a 'path' column"),
        ("file,speaker\na.wav,x\n", ": no header with a 'path' column"),
        ("path,Room,room\n", ", line 1: two columns are named 'room'"),
        ("path,_origin\n", ", line 1: column '_origin' may not start with '_'"),
        ("title\npath,room\na.wav,x\n,y\n", ", line 4: no path"),
        ("path,room\na.wav,hall, big\n", ", line 2: 3 cells under 2 columns"),
        ('path,room\na.wav,"hall\nb.wav,x\n', ", line 3: unexpected end of data"),
        ("path,channel\na.wav,left\n", ", line 2: channel 'left' is not a channel's number"),
        ("path,channel\na.wav,1.5\n", ", line 2: channel '1.5' is not a channel's number"),
        ("path,start\na.wav,NaN\n", ", line 2: start 'NaN' is not a time in seconds"),
        ("path,end\na.wav,1:30\n", ", line 2: end '1:30' is not a time in seconds"),
        ("path,start,end\na.wav,2,1\n", ", line 2: end is not after start"),
        (PLAIN.encode("gbk"), ": not UTF-8 text"),
        (PLAIN.encode("utf-16"), ": not UTF-8 text"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, content, message):
    with pytest.raises(InputError) as error:
        read(tmp_path, content)
    assert str(error.value).startswith(f"{tmp_path}/sheet.csv{message}")


def test_a_comma_before_three_digits_is_read_only_where_it_must_be_decimal(tmp_path):
    assert read(tmp_path, "path;start\na.wav;1,200\n")[0]["start"] == 1.2
    with pytest.raises(InputError, match=r"line 2: start '1,200' could have a decimal comma or a thousands"):
        read(tmp_path, 'path,start\na.wav,"1,200"\n')
