#compdef control-room
_control-room() {
  local line wants_files
  local -a before candidates stems
  for line in "${(@)words[2,CURRENT-1]}"; do before+=("--before=$line"); done
  if [[ $PREFIX == --*=* ]]; then
    before+=("--before=${PREFIX%%=*}")
    compset -P 1 '*='
  fi
  for line in ${(f)"$(control-room complete $before "--word=$PREFIX" 2>/dev/null)"}; do
    case ${line%%$'\t'*} in
      :files) wants_files=yes ;;
      *.) stems+=("${line%%$'\t'*}") ;;  # a setting such as `check.` still needs its name
      *) candidates+=("${${${line//\\/\\\\}/$'\t'/:}%:}") ;;
    esac
  done
  _describe control-room candidates -M 'm:{a-z}={A-Z}' -- stems -S '' || { [[ -n $wants_files ]] && _files }
}
# From the function path this file is the completion itself; sourced, it registers one.
if [[ $funcstack[1] == _control-room ]]; then
  _control-room "$@"
else
  (( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i }
  compdef _control-room control-room
fi
