"""VoxCeleb and CN-Celeb."""

import itertools

from miniatures.writing import voice_of, write_audio, write_lines, write_speech

VOX1_LISTS = {
    "veri_test2.txt": ["id10270", "id10271"],
    "list_test_all2.txt": ["id10001", "id10002", "id10270", "id10271"],
    "list_test_hard2.txt": ["id10001", "id10002", "id10270"],
}
CNCELEB_SPEAKERS = {
    "dev": [f"id{number:05}" for number in range(6)],
    "eval": [f"id{number:05}" for number in range(800, 806)],
}
# The seconds of each clip of a session.
CNCELEB_SESSIONS = {
    "singing-01": [2, 2, 1.5, 1],
    "singing-02": [1.5, 3],
    "live_broadcast-01": [5.5],
    "vlog-01": [1],
}


def write_voxceleb(first, second, site):
    """Vox1-O lies in the copy, and all three lists on the site."""
    for video, number in itertools.product(["x6uYqmx31kE", "_test-0SegY"], [1, 2]):
        for speaker in ("id10001", "id10002", "id10270", "id10271"):
            write_speech(first / f"wav/{speaker}/{video}/{number:05}.wav", speaker)
        for part, speaker in (("dev", "id00012"), ("dev", "id00015"), ("test", "id00017")):
            write_speech(second / f"{part}/aac/{speaker}/{video}/{number:05}.m4a", speaker)
    for name, speakers in VOX1_LISTS.items():
        lines = [
            f"{int(enrol == test)} {enrol}/x6uYqmx31kE/00001.wav {test}/_test-0SegY/00002.wav"
            for enrol, test in itertools.product(speakers, repeat=2)
        ]
        write_lines(site / name, lines)
    return write_lines(first / "veri_test2.txt", (site / "veri_test2.txt").read_text().splitlines())


def write_cnceleb(root):
    """As in the real one, data/ holds the eval speakers too, and the list says .wav for .flac."""
    for speaker in CNCELEB_SPEAKERS["dev"] + CNCELEB_SPEAKERS["eval"][:2]:
        for session, lengths in CNCELEB_SESSIONS.items():
            for number, seconds in enumerate(lengths, 1):
                voice = voice_of(f"cn{speaker}", (session, number), 16_000, seconds)
                write_audio(root / f"data/{speaker}/{session}-{number:03}.flac", voice, 16_000, 0.001)
    write_lines(root / "dev/dev.lst", CNCELEB_SPEAKERS["dev"])

    tests = []
    for speaker in CNCELEB_SPEAKERS["eval"]:
        write_speech(root / f"eval/enroll/{speaker}-enroll.flac", f"cn{speaker}")
        for clip in ("singing-01-001", "singing-01-002", "interview-01-001"):
            write_speech(root / f"eval/test/{speaker}-{clip}.flac", f"cn{speaker}")
            tests.append(f"test/{speaker}-{clip}.wav")
    lines = [
        f"{speaker}-enroll {test} {int(speaker in test)}"
        for speaker, test in itertools.product(CNCELEB_SPEAKERS["eval"], tests)
    ]
    return write_lines(root / "eval/lists/trials.lst", lines)
