#!/usr/bin/env bash
# Run a command beside a real one-node Slurm on the loopback address, then remove that Slurm.
#   scripts/with_slurm.sh COMMAND...      as root, with Debian's slurm-wlm and munge installed
set -euo pipefail

# Snakemake's job-step plugin drops SLURM_CONF, so the files must be in the default folder.
settings=${SLURM_SETTINGS_FOLDER:-/etc/slurm}
stop() { echo "with_slurm.sh: $*" >&2; exit 1; }
for file in "$settings/slurm.conf" "$settings/cgroup.conf" "${SLURM_CONF:-}" /run/slurm/conf; do
  [ ! -e "$file" ] || stop "refusing to touch the existing Slurm configuration $file"
done
[ $# -gt 0 ] || stop "usage: with_slurm.sh COMMAND..."
[ "$(id -u)" = 0 ] || stop "starting Slurm needs root"
for program in slurmctld slurmd munged; do
  command -v $program >/dev/null || stop "$program is missing: apt-get install slurm-wlm munge"
done

state=$(mktemp -d)
chmod 755 "$state"
daemons=()
clean_up() {
  timeout 10 scancel --user root 2>/dev/null || true
  kill "${daemons[@]}" 2>/dev/null || true
  wait
  rm -rf "$settings/slurm.conf" "$settings/cgroup.conf" "$state"
}
trap clean_up EXIT

host=$(hostname -s)
mkdir -p "$settings" "$state/controller" "$state/spool"
echo "CgroupPlugin=cgroup/v1" >"$settings/cgroup.conf"
cat >"$settings/slurm.conf" <<CONF
ClusterName=blanketbench
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
MpiDefault=none
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=test Nodes=ALL Default=YES MaxTime=INFINITE State=UP
CONF

(umask 077 && head -c 1024 /dev/urandom >"$state/munge.key")
munged --foreground --key-file "$state/munge.key" --socket "$state/munge.socket" \
  --pid-file "$state/munge.pid" --seed-file "$state/munge.seed" >"$state/munge.log" 2>&1 &
daemons+=($!)
sleep 1
for daemon in slurmctld slurmd; do
  $daemon -D >"$state/$daemon.log" 2>&1 &
  daemons+=($!)
done
for _ in $(seq 30); do
  if [ "$(sinfo --noheader --format %T 2>/dev/null)" = idle ]; then
    "$@"
    exit
  fi
  sleep 1
done
tail "$state"/*.log >&2
stop "Slurm did not start"
