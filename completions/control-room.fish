function __control_room_complete
    set -l before (commandline -opc)
    set -e before[1]
    set -l word (commandline -ct)
    control-room complete --before=$before "--word=$word" 2>/dev/null | string match -v ''
    or __fish_complete_path "$word"
end
complete -c control-room -f -a '(__control_room_complete)'
