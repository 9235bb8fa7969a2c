# Zhang, Chen, Hsiao, Chan and Lu, "NSYSU+CHT Speaker Verification System for Far-Field Speaker Verification
# Challenge 2020", at full size. docs/ffsvc2020.md says how to run it.
# "Yours" marks what you must fill in, here or in a second file. "Ours" marks a choice where the paper is silent.
name: ffsvc2020
title: The NSYSU+CHT systems for FFSVC 2020
description: >-
  Four networks, two back ends and their fusion, after Zhang et al. (2020). Enrolment is a phone at 25 cm and the
  test is a microphone array. Task 1 is text-dependent and task 2 text-independent. Task 3, with several arrays
  a test, is not in the paper.

team: null  # Yours: the start of each submission file's name.
aliases: HIMIA_FFSVC2020_overlap.txt  # Yours: the organisers' list of speakers who are in both corpora.

corpora:
  ffsvc: {catalogue: ffsvc2020, root: null}  # Yours: the folder that holds train, dev and eval.
  voxceleb1: {catalogue: voxceleb1, root: null}  # Yours.
  voxceleb2: {catalogue: voxceleb2, root: null}  # Yours.
  # These are downloaded unless you give them a `root`. Ours: every part of every corpus.
  himia: {catalogue: himia}
  aishell1: {catalogue: aishell1}
  stcmds: {catalogue: stcmds}
  magicdata: {catalogue: magicdata}
  librispeech: {catalogue: librispeech}
  rirs_noises: {catalogue: rirs_noises}

sets:
  # The paper's Table 3. Ours: VoxCeleb is both releases.
  librispeech_train: {from: librispeech, label: LibriSpeech}
  aishell1_train: {from: aishell1, label: AISHELL-1}
  voxceleb_train: {from: [voxceleb1, voxceleb2], label: VoxCeleb}
  ffsvc_train: {from: ffsvc, where: {part: train}, label: FFSVC train}
  stcmds_train: {from: stcmds, label: ST-CMDS}
  magicdata_train: {from: magicdata, label: MAGICDATA}
  himia_train: {from: himia, label: HI-MIA}

  # Ours: small and medium simulated rooms with equal chance, as in Kaldi's recipes, and no added noise.
  rooms: {from: rirs_noises, where: {kind: response, room: [small, medium]}}
  librispeech_reverb: {from: librispeech_train, augment: {rooms: rooms}, label: "LibriSpeech, reverberated"}
  aishell1_reverb: {from: aishell1_train, augment: {rooms: rooms}, label: "AISHELL-1, reverberated"}
  voxceleb_reverb: {from: voxceleb_train, augment: {rooms: rooms}, label: "VoxCeleb, reverberated"}
  ffsvc_reverb: {from: ffsvc_train, augment: {rooms: rooms}, label: "FFSVC train, reverberated"}

  train:
    label: Networks
    from:
      - librispeech_train
      - librispeech_reverb
      - aishell1_train
      - aishell1_reverb
      - voxceleb_train
      - voxceleb_reverb
      - ffsvc_train
      - ffsvc_reverb
      - stcmds_train
      - magicdata_train
      - himia_train

  # Task 1 takes FFSVC's utterances 1-30 and HI-MIA, and task 2 all of FFSVC train.
  # Ours: PLDA has the reverberated copies too, and its adaptation only the recordings.
  task1_plda:
    label: "PLDA, task 1"
    from: [ffsvc_train, ffsvc_reverb, himia_train]
    where: {content: text-dependent}
  task1_adapt: {from: [ffsvc_train, himia_train], where: {content: text-dependent}}
  task2_plda: {from: [ffsvc_train, ffsvc_reverb], label: "PLDA, task 2"}

  dev: {from: ffsvc, where: {part: dev}, label: FFSVC dev}
  eval: {from: ffsvc, where: {part: eval}, label: FFSVC eval}

# Yours: each `file` and `models`, from the root of `ffsvc` or absolute. The eval lists need no labels.
trials:
  task1_dev: {label: Dev task 1, task: task1, from: dev, corpus: ffsvc, file: dev/task1_trials.txt}
  task2_dev: {label: Dev task 2, task: task2, from: dev, corpus: ffsvc, file: dev/task2_trials.txt}
  task1_eval: {label: Eval task 1, task: task1, from: eval, corpus: ffsvc, file: eval/task1_trials.txt}
  task2_eval: {label: Eval task 2, task: task2, from: eval, corpus: ffsvc, file: eval/task2_trials.txt}
  # Ours: task 3. A line of `models` names a test and then its arrays, whose embeddings are averaged.
  task3_dev:
    label: Dev task 3
    task: task3
    from: dev
    corpus: ffsvc
    file: dev/task3_trials.txt
    models: dev/task3_arrays.txt
  task3_eval:
    label: Eval task 3
    task: task3
    from: eval
    corpus: ffsvc
    file: eval/task3_trials.txt
    models: eval/task3_arrays.txt

frontends:
  paper:
    bins: 40
    pitch: true
    normalise: mean_variance
    window: 300  # Ours.
    level: -26  # Ours: the level is normalised before VAD, which would otherwise drop quiet far-field audio.

systems:
  etdnn:
    label: E-TDNN
    frontend: paper
    network: {architecture: etdnn}
    objectives: [{set: train, loss: softmax}]
    training: &training
      batch: 32
      epochs: 6
      learning_rate: [0.001, 0.0001]  # Ours: Adam, and an exponential fall.
      crop: [200, 400]  # Ours. Shorter utterances are repeated to length.
      validation: 0.02  # Ours: at most 1,000 utterances, held out for the training curves.
  resnet:
    label: ResNet
    frontend: paper
    network: {architecture: resnet}
    objectives: &objectives [{set: train, loss: am_softmax, scale: 30, margin: 0.2}]
    training: *training
  tdresnet:
    label: TDResNet
    frontend: paper
    network: {architecture: tdresnet}
    objectives: *objectives
    training: *training
  tdresnet_g:
    label: TDResNet-G
    frontend: paper
    network: {architecture: tdresnet, pooling: ghostvlad, clusters: 8, ghosts: 2}
    objectives: *objectives
    training: *training

# Ours: task 3 is text-dependent, so it shares the `default` back ends with task 1.
backends:
  plda:
    label: PLDA
    lda: 250
    fit: &fit {default: task1_plda, task2: task2_plda}
  adapted:
    label: Adapted PLDA
    lda: 250
    fit: *fit
    adapt: {default: task1_adapt, task2: ffsvc_train}
    scales: {within: 0.75, between: 0.25}  # Ours, from Kaldi's sre16 recipe.

fusions:
  paper:
    label: Fusion
    streams: [resnet.plda, resnet.adapted, tdresnet.plda, tdresnet.adapted, tdresnet_g.plda, tdresnet_g.adapted]
    fit: {task1: task1_dev, task2: task2_dev, task3: task3_dev}

# The three systems with eval figures in the paper. Ours: their numbering, and the adapted back end.
submissions:
  Task1: {trials: task1_eval, scores: &submitted [paper, tdresnet_g.adapted, tdresnet.adapted]}
  Task2: {trials: task2_eval, scores: *submitted}
  Task3: {trials: task3_eval, scores: *submitted}

tables:
  table1: {caption: The ResNet, architecture: {systems: resnet}}
  table2: {caption: The TDResNet, architecture: {systems: [tdresnet, tdresnet_g]}}
  table3:
    caption: Training data
    data:
      sets: [librispeech_train, aishell1_train, voxceleb_train, ffsvc_train, stcmds_train, magicdata_train, himia_train]
      within: [train, task1_plda, task2_plda]
  table4:
    caption: Results, beside the published ones
    results: {trials: [task1_dev, task2_dev, task1_eval, task2_eval], published: ffsvc2020}
  # Ours: the back end of Tables 5-7.
  table5:
    caption: Task 1 by test distance. Negative is behind the talker
    breakdown:
      trials: task1_dev
      scores: tdresnet.adapted
      rows: {test: distance, label: Test distance (m), order: [0.25, 1, -1.5, 3, 5]}
  table6:
    caption: Task 1 by enrolment and test noise
    breakdown:
      trials: task1_dev
      scores: tdresnet.adapted
      rows: {enrol: noise, order: &noises [quiet, fan, fan and TV or office]}
      columns: {test: noise, order: *noises}
  table7:
    caption: Task 1 by speaking speed
    breakdown:
      trials: task1_dev
      scores: tdresnet.adapted
      rows: {enrol: speed, order: &speeds [slow, normal, fast]}
      columns: {test: speed, order: *speeds}
      durations: true
  task3: {caption: "Task 3, which is not in the paper", results: {trials: task3_dev}}

figures:
  figure1: {caption: The fusion, fusion: {name: paper}}
  figure2: {caption: Dev embeddings by t-SNE, tsne: {systems: [tdresnet, tdresnet_g], set: dev}}
