#compdef control-room
_control-room() {
  local line
  local -a before candidates
  for line in "${(@)words[2,CURRENT-1]}"; do before+=("--before=$line"); done
  for line in ${(f)"$(control-room complete $before "--word=$PREFIX" 2>/dev/null)"}; do
    candidates+=("${${line/$'\t'/:}%:}")
  done
  _describe control-room candidates -M 'm:{a-z}={A-Z}' || _files
}
# From the function path this file is the completion itself; sourced, it registers one.
if [[ $funcstack[1] == _control-room ]]; then _control-room "$@"; else compdef _control-room control-room; fi
