#!/bin/sh
# A cluster with no shared folder: each job runs in an empty one, which is then removed.
#   elsewhere.sh submit SCRIPT | status JOB
if [ "$1" = status ]; then
  cat "$2" 2>/dev/null || echo running
  exit
fi
node=$(mktemp -d)
cp "$2" "$node/job.sh"
echo "$PWD/$(basename "$node").status"
(
  if (cd "$node" && sh job.sh); then ending=success; else ending=failed; fi
  rm -rf "$node"
  echo $ending >"$(basename "$node").part" && mv "$(basename "$node").part" "$(basename "$node").status"
) >"$(basename "$node").log" 2>&1 &
