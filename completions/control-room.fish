function __control_room_complete
    # Quoting keeps an empty word from being lost.
    set -l before (commandline -opc | string escape)
    set -e before[1]
    set -l word (commandline -ct)
    set -l option ''
    if set -l parts (string match -r -- '^(--[^=]*)=(.*)' "$word")
        set -a before $parts[2]
        set option "$parts[2]="
        set word "$parts[3]"
    end
    set -l unquoted (string trim -l -c '"\'' -- "$word")
    for line in (control-room complete --before=$before "--word=$unquoted" 2>/dev/null)
        if string match -q -- ':files*' $line
            # Fish completes file names for a command that it does not know.
            printf '%s\n' $option(complete -C"__control_room_any_file $word")
        else
            printf '%s\n' $option$line
        end
    end
end
complete -c control-room -f -a '(__control_room_complete)'
