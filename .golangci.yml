version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: receiver-naming
        - name: unreachable-code
        - name: unused-parameter
        - name: var-naming
    staticcheck:
      dot-import-whitelist:
        - github.com/grantbook/grantbook
        - github.com/grantbook/grantbook/internal/testutil
  exclusions:
    rules:
      # Examples clean up without checking, as their readers would.
      - path: example(_[a-z]+)?_test\.go|examples/eino/
        linters: [errcheck]
        source: \.(Close|RemoveAll)\(
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
