# The FFSVC paper's four systems, both back ends and six-stream fusion, shrunk to fit two cores.
# The data is the pocket benchmark: 11 hours of real speech, described in docs/results.md.
name: pocket
title: The FFSVC 2020 systems on the pocket benchmark
description: >-
  Real speech from LibriSpeech, speechocean762 and Speech Commands. Far-field recordings are rendered with
  measured room responses and household noise. The networks are far narrower than the published ones,
  and their features are normalised in level only.

corpora:
  pocket: {sheet: ../shared/pocket/recordings.tsv}
  rooms: {folder: ../shared/pocket/rooms}
  noises: {folder: ../shared/pocket/noise}

sets:
  near: {from: pocket, where: {split: train, field: near}, label: Near}
  far: {from: pocket, where: {split: train, field: far}, label: Far}
  reverberated:
    label: Near, reverberated
    from: near
    augment: {rooms: rooms, noises: [{set: noises, snr: [5, 20]}], noise_probability: 0.7}
  train: {from: [near, far, reverberated]}
  originals: {from: [near, far]}
  words: {from: train, where: {corpus: speech_commands}}
  words_originals: {from: originals, where: {corpus: speech_commands}, label: task 1 back end}
  dev: {from: pocket, where: {split: dev}}
  eval: {from: pocket, where: {split: eval}}

trials:
  task1_dev: {task: task1, from: dev, file: ../shared/pocket/trials/task1_dev.txt, label: Dev task 1}
  task2_dev: {task: task2, from: dev, file: ../shared/pocket/trials/task2_dev.txt, label: Dev task 2}
  source_dev: {task: source, from: dev, file: ../shared/pocket/trials/source_dev.txt, label: Dev source}
  target_dev: {task: target, from: dev, file: ../shared/pocket/trials/target_dev.txt, label: Dev target}
  task1_eval: {task: task1, from: eval, file: ../shared/pocket/trials/task1_eval.txt, label: Eval task 1}
  task2_eval: {task: task2, from: eval, file: ../shared/pocket/trials/task2_eval.txt, label: Eval task 2}
  source_eval: {task: source, from: eval, file: ../shared/pocket/trials/source_eval.txt, label: Eval source}
  target_eval: {task: target, from: eval, file: ../shared/pocket/trials/target_eval.txt, label: Eval target}

frontends:
  # The paper also normalises mean and variance. docs/results.md shows what that costs on one-second clips.
  fbank_pitch: {normalise: none}

systems:
  etdnn:
    label: E-TDNN
    frontend: fbank_pitch
    network: {architecture: etdnn, width: 0.1875}
    objectives: [{set: train, loss: softmax}]
    training: &training {epochs: 6, crop: [50, 150], learning_rate: [0.002, 0.0002]}
  resnet:
    label: ResNet
    frontend: fbank_pitch
    network: {architecture: resnet, width: 0.25}
    objectives: &objectives [{set: train, loss: am_softmax}]
    training: *training
  tdresnet:
    label: TDResNet
    frontend: fbank_pitch
    network: {architecture: tdresnet, width: 0.078125, embedding: 128}
    objectives: *objectives
    training: *training
  tdresnet_g:
    label: TDResNet-G
    frontend: fbank_pitch
    network: {architecture: tdresnet, width: 0.078125, embedding: 128, pooling: ghostvlad}
    objectives: *objectives
    training: *training

backends:
  plda: {label: PLDA, lda: 100, fit: &fit {task1: words, default: train}}
  adapted: {label: Adapted PLDA, lda: 100, fit: *fit, adapt: {task1: words_originals, default: originals}}

fusions:
  paper:
    label: Fusion
    streams: [resnet.plda, resnet.adapted, tdresnet.plda, tdresnet.adapted, tdresnet_g.plda, tdresnet_g.adapted]
    fit: {task1: task1_dev, task2: task2_dev, source: source_dev, target: target_dev}

tables:
  tasks:
    caption: The far-field tasks
    results: {trials: [task1_dev, task2_dev, task1_eval, task2_eval]}
  domains:
    caption: The source and target domains
    results: {trials: [source_dev, target_dev, source_eval, target_eval]}
  distance:
    caption: By the test's distance
    breakdown: {trials: task2_eval, scores: [tdresnet.adapted, paper], rows: {test: distance, bins: [2, 3]}, durations: true}
  noise:
    caption: By the test's noise
    breakdown: {trials: task2_eval, scores: [tdresnet.adapted, paper], rows: {test: noise, order: [quiet, moderate, loud]}}
  data: {caption: Training data, data: {sets: [near, far], within: words_originals}}
  networks: {caption: The networks, architecture: {systems: [etdnn, resnet, tdresnet, tdresnet_g]}}

figures:
  fusion: {caption: The fusion of six streams, fusion: {name: paper}}
  embeddings: {caption: t-SNE of dev embeddings, tsne: {systems: [tdresnet, tdresnet_g], set: dev}}
