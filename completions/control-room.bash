# shellcheck shell=bash
_control_room() {
  local line=${COMP_LINE:0:COMP_POINT} piece word words=() before=() wants_files=
  # Bash also breaks words at = : and @, so pieces with no space between them are joined again.
  for piece in "${COMP_WORDS[@]:0:COMP_CWORD}"; do
    if [[ $line == [[:space:]]* || ${#words[@]} == 0 ]]; then words+=(""); fi
    words[${#words[@]} - 1]+=$piece
    line=${line#*"$piece"}
  done
  if [[ $line == [[:space:]]* ]]; then words+=(""); fi
  word=${words[${#words[@]} - 1]}${line#"${line%%[![:space:]]*}"}
  for piece in "${words[@]:1:${#words[@]}-2}"; do before+=("--before=$piece"); done
  if [[ $word == --*=* ]]; then
    before+=("--before=${word%%=*}")
    word=${word#*=}
  fi

  COMPREPLY=()
  while IFS=$'\t' read -r piece _; do
    case $piece in
      :files) wants_files=yes ;;
      ?*) COMPREPLY+=("$piece") ;;
    esac
  done < <(control-room complete ${before[@]+"${before[@]}"} "--word=${word#[\"\']}" 2>/dev/null)
  # Bash 3 has no compopt, and offers files whenever nothing else fits.
  [ -n "$wants_files" ] || compopt +o default 2>/dev/null
  # A setting such as `check.` still needs its name.
  if [[ ${#COMPREPLY[@]} == 1 && ${COMPREPLY[0]} == *. ]]; then compopt -o nospace 2>/dev/null; fi
}
complete -o default -F _control_room control-room
