- id: sg-ide-wire-check
  name: sg-ide wiring matches the policy
  entry: sg-ide wire --check
  language: python
  pass_filenames: false
  always_run: true
- id: sg-ide-check
  name: the commit keeps the team's constraints
  entry: sg-ide check --staged
  language: python
  pass_filenames: false
  always_run: true
