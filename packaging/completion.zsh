#compdef screenhost

# @GENERATED@

local command=screenhost word offered
for word in "${(@)words[2,CURRENT-1]}"; do
    if [[ $word != -* ]] && _screenhost_words "$command $word" >/dev/null; then
        command+=" $word"
    fi
done
if ! offered=$(_screenhost_words "$command $words[CURRENT-1]"); then
    offered=$(_screenhost_words "$command")
    [[ $PREFIX == -* ]] || offered=${offered%%--*}
fi
case $offered in
'<files>' | '') _files ;;
'<text>') _message value ;;
*) compadd -- ${=offered} ;;
esac
