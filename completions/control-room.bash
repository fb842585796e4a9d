# shellcheck shell=bash
_control_room() {
  local word before=()
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do before+=("--before=$word"); done
  COMPREPLY=()
  while IFS=$'\t' read -r word _; do
    [ -z "$word" ] || COMPREPLY+=("$word")
  done < <(control-room complete "${before[@]}" "--word=${COMP_WORDS[COMP_CWORD]}" 2>/dev/null)
}
complete -o default -F _control_room control-room
