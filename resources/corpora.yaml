# The corpora that a study can name with `catalogue`; see docs/corpora.md.
# Links, sizes and checksums come from the publishers' pages and public recipes. None was tried against a
# live server. `recordings` is a rough count of audio files, used only to choose a number of shards.
# A part is sought at <site>/<folder>/<file>, one site after another.
# `lists` are trial lists, by the name that a study gives as `file`. One with a `part` lies at `path` in that
# part's archive, and any other is sought as a part is.

ffsvc2020:
  title: FFSVC 2020
  homepage: https://ffsvc.github.io/dataset/
  licence: a signed agreement with the organisers
  layout: ffsvc2020
  recordings: 1400000
  obtain: >-
    Apply to the organisers as https://ffsvc.github.io/dataset/ describes, and unpack what they send into
    the folders train, dev and eval of one folder.

himia:
  title: HI-MIA
  homepage: https://www.openslr.org/85/
  licence: Apache 2.0
  layout: himia
  recordings: 1323000
  sites: &openslr
    - https://www.openslr.org/resources
    - https://openslr.elda.org/resources
    - https://openslr.trmal.net/resources
    - https://openslr.magicdatatech.com/resources
  folder: "85"
  parts:
    train:
      file: train.tar.gz
      md5: "95aeffa182a7e9da668785babc64fc8b"
      recordings: 993000
    dev:
      file: dev.tar.gz
      md5: "f870cb7771412b173b93baac0cdf0f13"
      recordings: 165000
    # The first release, test.tar.gz, is corrupt.
    test:
      file: test_v2.tar.gz
      md5: "f49396aaea461cfd70bcaa906f53cc31"
      recordings: 165000
    # Without it the channels of train and dev cannot be grouped.
    filename_mapping:
      file: filename_mapping.tar.gz
      recordings: 0
  lists:
    test/trials_1m: {part: test, path: test/trials_1m}
    test/trials_mic: {part: test, path: test/trials_mic}

aishell1:
  title: AISHELL-1
  homepage: https://www.openslr.org/33/
  licence: Apache 2.0
  layout: aishell1
  recordings: 142000
  sites: *openslr
  folder: "33"
  parts:
    all:
      file: data_aishell.tgz
      md5: "2f494334227864a8a8fec932999db9d8"
      bytes: 15582913665
      recordings: 142000

stcmds:
  title: ST-CMDS
  homepage: https://www.openslr.org/38/
  licence: CC BY-NC-ND 4.0
  layout: stcmds
  recordings: 103000
  sites: *openslr
  folder: "38"
  parts:
    all:
      file: ST-CMDS-20170001_1-OS.tar.gz
      md5: "c28ddfc8e4ebe48949bc79a0c23c5545"
      bytes: 8231662593
      recordings: 103000

magicdata:
  title: MAGICDATA
  homepage: https://www.openslr.org/68/
  licence: CC BY-NC-ND 4.0
  layout: magicdata
  recordings: 609000
  sites: *openslr
  folder: "68"
  parts:
    train:
      file: train_set.tar.gz
      bytes: 52627842921
      recordings: 573000
    dev:
      file: dev_set.tar.gz
      bytes: 1035537823
      recordings: 12000
    test:
      file: test_set.tar.gz
      bytes: 2201936013
      recordings: 24000

librispeech:
  title: LibriSpeech
  homepage: https://www.openslr.org/12/
  licence: CC BY 4.0
  layout: librispeech
  recordings: 292600
  sites: *openslr
  folder: "12"
  parts:
    train-clean-100:
      file: train-clean-100.tar.gz
      md5: "2a93770f6d5c6c964bc36631d331a522"
      recordings: 28500
    train-clean-360:
      file: train-clean-360.tar.gz
      md5: "c0e676e450a7ff2f54aeade5171606fa"
      recordings: 104000
    train-other-500:
      file: train-other-500.tar.gz
      md5: "d1a0fd59409feb2c614ce4d30c387708"
      recordings: 149000
    dev-clean:
      file: dev-clean.tar.gz
      md5: "42e2234ba48799c1f50f24a7926300a1"
      recordings: 2700
    dev-other:
      file: dev-other.tar.gz
      md5: "c8d0bcc9cca99d4f8b62fcc847357931"
      recordings: 2900
    test-clean:
      file: test-clean.tar.gz
      md5: "32fa31d27d2e1cad72775fee3f4849a9"
      recordings: 2600
    test-other:
      file: test-other.tar.gz
      md5: "fb5a50374b501bb3bac4815ee91d3135"
      recordings: 2900

voxceleb1:
  title: VoxCeleb1
  homepage: https://www.robots.ox.ac.uk/~vgg/data/voxceleb/
  licence: the publishers' terms
  layout: voxceleb1
  recordings: 154000
  obtain: >-
    Request the audio from its publishers, starting at https://www.robots.ox.ac.uk/~vgg/data/voxceleb/,
    and unpack it into one folder.
  sites: [https://www.robots.ox.ac.uk/~vgg/data/voxceleb]
  folder: meta
  # The cleaned Vox1-O, -E and -H. No checksum is known.
  lists:
    veri_test2.txt: {file: veri_test2.txt}
    list_test_all2.txt: {file: list_test_all2.txt}
    list_test_hard2.txt: {file: list_test_hard2.txt}

voxceleb2:
  title: VoxCeleb2
  homepage: https://www.robots.ox.ac.uk/~vgg/data/voxceleb/
  licence: the publishers' terms
  layout: voxceleb2
  recordings: 1128000
  obtain: >-
    Request the audio from its publishers, starting at https://www.robots.ox.ac.uk/~vgg/data/voxceleb/,
    and unpack it into one folder. The .m4a files need no conversion.

cnceleb1:
  title: CN-Celeb1
  homepage: https://www.openslr.org/82/
  licence: CC BY-SA 4.0
  layout: cnceleb1
  recordings: 126000
  sites: *openslr
  folder: "82"
  parts:
    all:
      file: cn-celeb_v2.tar.gz
      md5: "7ab1b214028a7439e26608b2d5a0336c"
      bytes: 22264439915
      recordings: 126000
  lists:
    eval/lists/trials.lst: {part: all, path: CN-Celeb_flac/eval/lists/trials.lst}

speechocean762:
  title: speechocean762
  homepage: https://www.openslr.org/101/
  licence: CC BY 4.0
  layout: speechocean762
  recordings: 2500
  sites: *openslr
  folder: "101"
  parts:
    all:
      file: speechocean762.tar.gz
      recordings: 2500

rirs_noises:
  title: RIRS_NOISES
  homepage: https://www.openslr.org/28/
  licence: Apache 2.0
  layout: rirs_noises
  recordings: 61000
  sites: *openslr
  folder: "28"
  parts:
    all:
      file: rirs_noises.zip
      md5: "e6f48e257286e05de56413b4779d8ffb"
      recordings: 61000

musan:
  title: MUSAN
  homepage: https://www.openslr.org/17/
  licence: CC BY 4.0
  layout: musan
  recordings: 2000
  sites: *openslr
  folder: "17"
  parts:
    all:
      file: musan.tar.gz
      md5: "0c472d4fc0c5141eca47ad1ffeb2a7df"
      recordings: 2000
