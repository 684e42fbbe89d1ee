#!/bin/sh
# sg-ide:managed. `sg-ide wire` rewrites this file and `sg-ide unwire` removes it.
# Cline runs the script that is named after an event; the event itself arrives on standard input.
program="sg-ide"
PATH="$PATH:$HOME/.local/bin"

reply=$("$program" hook 2>/dev/null) || reply=
# Cline expects JSON, also where there is nothing to add or the tool is not installed.
[ -n "$reply" ] || reply='{"cancel":false}'
printf '%s\n' "$reply"
