- id: sg-ide-wire-check
  name: sg-ide wiring matches the policy
  entry: sg-ide wire --check
  language: python
  pass_filenames: false
  always_run: true
