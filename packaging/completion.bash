# shellcheck shell=bash
# Completion of screenhost for bash. Where this offers nothing, bash offers file names.

# @GENERATED@

_screenhost() {
    local command=screenhost current=${COMP_WORDS[COMP_CWORD]} word offered
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ $word != -* ]] && _screenhost_words "$command $word" >/dev/null; then
            command+=" $word"
        fi
    done
    if ! offered=$(_screenhost_words "$command ${COMP_WORDS[COMP_CWORD - 1]}"); then
        offered=$(_screenhost_words "$command")
        [[ $current == -* ]] || offered=${offered%%--*}
    fi
    COMPREPLY=()
    case $offered in
    '<files>') ;;
    '<text>') compopt +o default 2>/dev/null ;;
    *) mapfile -t COMPREPLY < <(compgen -W "$offered" -- "$current") ;;
    esac
}

complete -o default -F _screenhost screenhost
