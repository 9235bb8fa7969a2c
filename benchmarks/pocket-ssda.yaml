# The SSDA paper's regimes and Tables 2-5, shrunk to fit two cores.
# The data is the pocket benchmark: 11 hours of real speech, described in docs/results.md.
name: pocket-ssda
title: Adaptation without labels on the pocket benchmark
description: >-
  The source is LibriSpeech and Speech Commands. The target is speechocean762: English from Mandarin speakers, on
  phones. Its labels are hidden from all systems but the two whose names say otherwise. The network is a narrow
  one-dimensional ResNet, and its features are normalised in level only.

corpora:
  pocket: {sheet: ../shared/pocket/recordings.tsv}

sets:
  source: {from: pocket, where: {split: train, field: near, corpus: [librispeech, speech_commands]}}
  target_labelled: {from: pocket, where: {split: train, field: near, corpus: speechocean762}}
  target: {from: target_labelled, labels: hidden}
  first_clusters: {from: target, cluster: {system: round1}}
  second_clusters: {from: target, cluster: {system: round2}}
  tests: {from: pocket, where: {split: [dev, eval], field: near, corpus: [librispeech, speechocean762]}}

trials:
  target_dev: {task: target, from: tests, file: ../shared/pocket/trials/target_dev.txt, label: Dev target}
  target_eval: {task: target, from: tests, file: ../shared/pocket/trials/target_eval.txt, label: Eval target}
  source_dev: {task: source, from: tests, file: ../shared/pocket/trials/source_dev.txt, label: Dev source}
  source_eval: {task: source, from: tests, file: ../shared/pocket/trials/source_eval.txt, label: Eval source}

frontends:
  fbank: {pitch: false, normalise: none}

systems:
  pretrain:
    label: Source (baseline)
    frontend: fbank
    network: &network {architecture: resnet, width: 0.25, segment_layers: 0}
    objectives: [&source {set: source, loss: aam_softmax, margin: 0.2}]
    training: {steps: 3000, crop: &crop [50, 150], learning_rate: [0.002, 0.0002]}

  # From scratch, on the target.
  target_supervised:
    <<: &from_scratch
      frontend: fbank
      network: *network
      training: {steps: 1200, crop: *crop, learning_rate: [0.002, 0.0002]}
    label: Target, with its labels
    objectives: [&labelled {set: target_labelled, loss: aam_softmax, margin: 0.15}]
  self_contrastive:
    <<: *from_scratch
    label: Self-supervised, contrastive
    objectives: [&contrastive {set: target, loss: contrastive}]
  self_triplet:
    <<: *from_scratch
    label: Self-supervised, triplet
    objectives: [&triplet {set: target, loss: triplet}]
  self_prototypical:
    <<: *from_scratch
    label: Self-supervised, prototypical
    objectives: [&prototypical {set: target, loss: prototypical}]
  self_ge2e:
    <<: *from_scratch
    label: Self-supervised, GE2E
    objectives: [&ge2e {set: target, loss: ge2e}]

  # Every continuation takes 900 steps. The control sees no target audio.
  source:
    <<: &continued
      frontend: fbank
      start: pretrain
      training: {steps: 900, crop: *crop, learning_rate: [0.001, 0.0001]}
    label: Source, trained further
    objectives: [*source]
  ssda_contrastive: {<<: *continued, label: "SSDA, contrastive", objectives: [*contrastive]}
  ssda_triplet: {<<: *continued, label: "SSDA, triplet", objectives: [*triplet]}
  ssda: {<<: *continued, label: "SSDA, prototypical", objectives: [*prototypical]}
  ssda_ge2e: {<<: *continued, label: "SSDA, GE2E", objectives: [*ge2e]}
  joint_contrastive: {<<: *continued, label: "SSDA-Joint, contrastive", objectives: [*source, *contrastive]}
  joint_triplet: {<<: *continued, label: "SSDA-Joint, triplet", objectives: [*source, *triplet]}
  ssda_joint: {<<: *continued, label: "SSDA-Joint, prototypical", objectives: [*source, *prototypical]}
  joint_ge2e: {<<: *continued, label: "SSDA-Joint, GE2E", objectives: [*source, *ge2e]}
  supervised_joint: {<<: *continued, label: "Joint, with target labels", objectives: [*source, *labelled]}

  # The same 900 steps and learning rates in three rounds: SSDA-Joint, and then pseudo-speakers twice.
  round1:
    label: "Round 1: SSDA-Joint"
    frontend: fbank
    start: pretrain
    objectives: [*source, *prototypical]
    training: {steps: 300, crop: *crop, learning_rate: [0.001, 0.00046]}
  round2:
    label: "Round 2: clusters"
    frontend: fbank
    start: round1
    objectives: [*source, {<<: *labelled, set: first_clusters}]
    training: {steps: 300, crop: *crop, learning_rate: [0.00046, 0.00022]}
  adapted:
    label: SSDA-Joint and clustering
    frontend: fbank
    start: round2
    objectives: [*source, {<<: *labelled, set: second_clusters}]
    training: {steps: 300, crop: *crop, learning_rate: [0.00022, 0.0001]}

backends:
  cosine: {label: Cosine, scoring: cosine, fit: source}

tables:
  table2:
    caption: Supervised and self-supervised baselines
    results:
      trials: &target [target_dev, target_eval]
      rows: [pretrain, target_supervised, self_contrastive, self_triplet, self_prototypical, self_ge2e]
  table3:
    caption: SSDA and SSDA-Joint, by loss
    results:
      trials: *target
      rows: [source, ssda_contrastive, ssda_triplet, ssda, ssda_ge2e, joint_contrastive, joint_triplet, ssda_joint, joint_ge2e]
  table4:
    caption: The source domain, before and after adaptation
    results: {trials: [source_dev, source_eval], rows: [source, ssda, ssda_joint, adapted]}
  table5:
    caption: SSDA-Joint beside supervised joint training
    results: {trials: *target, rows: [source, ssda, ssda_joint, adapted, supervised_joint]}

figures:
  det: {det: {scores: [pretrain.cosine, source.cosine, ssda_joint.cosine, adapted.cosine, supervised_joint.cosine]}}
  training: {training: {systems: [pretrain, source, ssda_joint, supervised_joint]}}
