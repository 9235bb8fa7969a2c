"""FFSVC 2020 and HI-MIA."""

import itertools
from types import SimpleNamespace

from miniatures.writing import seed_of, voice_of, write_audio, write_lines, write_speech

FFSVC_SPEAKERS = {
    "train": [f"{number:04}" for number in range(541, 549)],
    "dev": [f"{number:04}" for number in range(141, 149)],
}
UTTERANCES = {1: "slow", 2: "normal", 30: "fast", 31: "normal", 91: "normal"}
ARRAYS = ("PCM1M", "PCM-1.5M", "PCM3M", "PCM5M")
MICROPHONES = ("recorded2", "recorded6", "recorded10", "recorded14")
SECONDS = {"slow": 1.2, "normal": 1.0, "fast": 0.8}
NOISE_LEVELS = {"S": 0.001, "T": 0.003, "F": 0.006}


def write_ffsvc(root):
    trials, models = {}, {}
    dev = []
    for part, speakers in FFSVC_SPEAKERS.items():
        takes = itertools.product(enumerate(speakers), enumerate("FST"), enumerate(UTTERANCES.items()))
        for (i, speaker), (j, visit), (k, (number, speed)) in takes:
            arrays = [ARRAYS[(i + j + k + extra) % 4] for extra in range(2 if number == 2 else 1)]
            devices = {"I0.25M": ["1"]} | dict.fromkeys(arrays, MICROPHONES)
            names = []
            for device, microphones in (devices | ({"MIC": ["Tr2"]} if number == 1 else {})).items():
                place, rate = speaker[1:] + device, 16_000 if device in arrays else 48_000
                name = f"{visit}{speaker}_{place}_%s_{number:04}_{speed}.wav"
                voice = voice_of(speaker, f"{visit}{number}", rate, SECONDS[speed])
                for microphone in microphones:
                    path = root / part / (visit + speaker) / place / (name % microphone)
                    write_audio(path, voice * (0.5 if device in arrays else 1), rate, NOISE_LEVELS[visit])
                names.append(name % ("recorded{}" if device in arrays else microphones[0]))
            if part == "dev":
                dev.append(SimpleNamespace(speaker=speaker, visit=visit, number=number, names=names))

    sides = {
        1: [(take, name) for take in dev if take.number <= 30 for name in take.names[:2]],
        2: [(take, take.names[1]) for take in dev if take.number > 30],
        3: [(take, f"{take.visit}{take.speaker}_arrays") for take in dev if take.number == 2],
    }
    for task, tests in sides.items():
        lines = [
            f"{enrol.names[0]} {name} {'target' if enrol.speaker == test.speaker else 'nontarget'}"
            for enrol, (test, name) in itertools.product(dev, tests)
            if (enrol.number > 30) == (task == 2)
            and (enrol.speaker, enrol.visit) != (test.speaker, test.visit)
        ]
        trials[f"dev_task{task}"] = write_lines(root / f"dev/task{task}_trials.txt", lines)
    lines = [" ".join([name, *take.names[1:]]) for take, name in sides[3]]
    models["dev_task3"] = write_lines(root / "dev/task3_arrays.txt", lines)

    for task in (1, 2, 3):
        enrolments, tests = [], {}
        for speaker in ("0900", "0901", "0902", "0903"):
            enrolments.append(f"{seed_of(task, speaker):08x}.wav")
            write_speech(root / f"eval/task{task}/enrol" / enrolments[-1], speaker, 48_000)
            names = [f"{seed_of(task, speaker, array):08x}" for array in range(2 if task == 3 else 1)]
            for name, microphone in itertools.product(names, MICROPHONES):
                voice = voice_of(speaker, names[0], 16_000, 1)
                write_audio(root / f"eval/task{task}/test/{name}_{microphone}.wav", voice, 16_000, 0.003)
            tests[f"{names[0]}_arrays" if task == 3 else f"{names[0]}_recorded{{}}.wav"] = names
        lines = map(" ".join, itertools.product(enrolments, tests))
        trials[f"eval_task{task}"] = write_lines(root / f"eval/task{task}_trials.txt", lines)
    lines = [" ".join([name, *arrays]) for name, arrays in tests.items()]
    models["eval_task3"] = write_lines(root / "eval/task3_arrays.txt", lines)
    return trials, models


def write_himia(root):
    same_people = {"SV0001": "0141", "SV0002": "0900", "SV0003": "0541"}
    parts = {"train": ["SV0001", "SV0002", "SV0003", "SV0004"], "dev": ["SV0255", "SV0256"]}
    for part, speakers in (parts | {"test": ["SV0297", "SV0298"]}).items():
        mapping = []
        for speaker, (number, speed) in itertools.product(speakers, enumerate("SNF", 1)):
            for index, (point, microphone) in enumerate([(2, 0), (2, 1), (7, 1)]):
                name = stored = f"{speaker}_{point}_{microphone:02}_{speed}{number:04}.wav"
                if part != "test":
                    stored = f"{speaker}_{point}_{microphone:02}_{speed}{1000 + 10 * number + index}.wav"
                    mapping.append(f"{stored} {name}")
                inside = "wav" if part == "test" else f"SPEECHDATA/wav/{speaker}"
                rate = 44_100 if point == 7 else 16_000
                voice = voice_of(same_people.get(speaker, speaker), speed, rate, 1)
                write_audio(root / part / inside / stored, voice[: len(voice) - 7 * microphone], rate, 0.002)
        if mapping:
            write_lines(root / f"filename_mapping/{part}_filename_mapping.txt", mapping)
    lines = [
        f"{enrol}_7_01_S0001.wav {test}_2_{{}}_N0002.wav {'target' if enrol == test else 'nontarget'}"
        for enrol, test in itertools.product(["SV0297", "SV0298"], repeat=2)
    ]
    return write_lines(root / "test/trials_mic", lines)
