"""The German and English words that the reader knows, by what they do to a value nearby.

A word may have several kinds. `_` joins the words of a phrase, and the usual endings need no entry.
The words of the subject itself are in its vocabulary.
"""

KINDS = {
    # What follows is concluded from what came before.
    "so": """so hence thus therefore consequently meaning i_e ie that_is which_means that_means this_means implies
        namely finally overall altogether in_total also somit damit daher deshalb deswegen darum folglich demnach
        dementsprechend d_h dh das_heißt sprich nämlich insgesamt schließlich sodass so_dass weshalb woraus womit
        fazit""",
    "yields": """give gave giving yield get got getting obtain find found leaves leaving follow comes_to comes_out
        come_out works_out end_up arrive lead produce return receive becomes become liefert liefern ergibt ergeben
        ergab folgt folgen erhält erhalte bekomme bekommt kriege kriegt krieg komme kommt komm führt bleibt raus
        heraus rausbekommen""",
    # What follows is a reason, or a check of the answer.
    "because": """because since cause cuz coz bc because_of due_to thanks_to reason weil da denn wegen wg aufgrund
        begründung grund""",
    "check": """check checked checking verify verified verification sanity_check confirm probe kontrolle gegenprobe
        geprüft überprüft überprüfung nachgerechnet test""",
    # What follows was put in, and is no result.
    "given": """using use used with from via by into plugging inserting substituting putting taking given subject_to
        s_t st where when if unless after mit aus mittels über nach durch anhand einsetzen setze setzt u_d_n udn
        unter_der_nebenbedingung wobei wenn falls""",
    "which": "which whose was_auch welche",
    "but": "but however though although while whereas yet aber jedoch allerdings sondern während dagegen hingegen",
    "and": "and und sowie",
    "or": "or oder bzw beziehungsweise alternatively alternativ either entweder",
    "not": """not no never neither nor cannot can't cant don't dont doesn't doesnt isn't isnt aren't arent won't
        didn't nothing none nicht nich kein keins nie weder nichts nix""",
    "except": """except without apart_from excluding other_than instead_of rather_than außer ohne bis_auf ausgenommen
        statt anstatt""",
    "instead": "instead_of rather_than statt anstatt",
    "none": "none nothing kein keins nichts nix empty leer no",
    # The writer takes something back.
    "retract": """wrong incorrect correction corrected typo scratch ignore disregard edit not_right not_correct
        no_wait falsch korrektur korrigiert tippfehler verrechnet vertippt stattdessen stimmt_nicht nicht_richtig
        quatsch ignorieren streichen gestrichen vergiss""",
    "regret": "sorry oops whoops wait forgot actually_no ups hoppla moment vergessen nein doch_nicht",
    # Harmless as a rule, but they may speak of another value than the one that is asked for.
    "topic": """stay remain side direction missing unknown new old original book book's textbook lecture slide notes
        script convention factor symmetric diagonal positive instead mistake python numpy rescaled rescaling far close
        further additional extra fall seite richtung fehlend fehlt neue alte buch lehrbuch vorlesung folie skript
        konvention faktor symmetrisch positiv weitere fällt fallen together zusammen davor parallel""",
    "yes": "yes true ja wahr ✓ ✔ ✅ ☑",
    "no": "no false nope nein ✗ ✘ ❌ ✖",
    "then": "then and_then next dann und_dann danach",
    "about": "about approx approximately roughly around abt ca circa etwa ungefähr rund rd",
    "is": "is are equals equal_to is_equal_to has_to_equal must_equal ist sind gleich ist_gleich beträgt",
    "last": "last final letzte",
    "step": "step schritt",
    # The value nearby is not the one that is meant, but something is to be done to it.
    "changes": """half halve halving twice double doubling triple third thirds quarter fourths fifths sixths sevenths
        eighths ninths tenths halves square squaring squared cubed root sqrt reciprocal inverse inverted negative neg
        negate opposite reverse flip flipped swap swapped scale scaling normalise normalize multiply multiplied divide
        dividing times minus subtract increase decrease more less power percent dozen hundred thousand million pi
        recurring repeating absolute backwards former latter other_way halb hälfte halbiert halbieren doppelt
        verdoppelt verdoppeln zweifach dreifach drittel viertel fünftel sechstel siebtel achtel neuntel zehntel
        quadrat quadriert wurzel kehrwert invers negativ negiert umgekehrt umgedreht andersherum andersrum vertauscht
        skaliert normiert multipliziert dividiert geteilt mal hoch abziehen abzüglich zuzüglich mehr weniger prozent
        dutzend hundert tausend periode periodisch rückwärts each_side either_side per_side each_way jeder_seite
        beiden_seiten je_seite pro_seite jede_richtung""",
    "of": "of than as des der von vom als wie gegenüber so_groß so_viel as_large as_big",
    "rest": """rest other otherwise else elsewhere remaining remainder sonst ansonsten restlich andere anderen andern
        andren übrig sonstige""",
    "all": """all every each both everything everybody everywhere alle alles allen aller jede jeder jedem jeden
        jeweils je beide überall sämtliche""",
    "only": "only just solely nur lediglich einzig allein bloß",
    "too": "too also as_well additionally plus likewise auch außerdem zusätzlich ebenfalls ebenso noch dazu zudem",
    "for": "for at on to für bei beim an am zu zum zur auf",
    "same": """same identical like see cf ditto likewise equal unchanged wie siehe vgl s dito genauso ebenso gleich
        dasselbe dieselbe derselbe selbe identisch s_o ebenfalls auch too as""",
    "before": "before above previous earlier oben vorher vorhin zuvor davor eben vorige vorherige s_o dito ditto",
    "part": "part question teil teilaufgabe aufgabenteil",
    "must": """should must ought would supposed required expected erwartet need sollte soll müsste muss müssen wäre
        gefordert verlangt""",
    "holds": """hold satisfied satisfy satisfies met fulfilled ok okay fine true yes erfüllt gilt gelten passt passen
        stimmt stimmen ja eingehalten in_ordnung i_o pass ✓ ✔ ✅ ☑""",
    "fails": """violated violate violation fail failure broken break false verletzt verletzung verletzen unerfüllt
        scheitert kaputt infeasible unzulässig ✗ ✘ ❌ ✖""",
    "optimal": "optimal optimum",
    "answer": "answer result ans antwort ergebnis endergebnis resultat",
    "article": "the a an my our its their this these those die das den dem der des ein eine mein unser diese",
    # A number after one of these is an index.
    "item": """point pt datapoint nr no number index entry component coordinate row sample punkt pkt datenpunkt nummer
        eintrag komponente koordinate zeile stelle""",
    "items": """points pts datapoints indices entries components numbers samples punkte punkten datenpunkte nummern
        indizes einträge komponenten stellen""",
}

# Words that do nothing to a value.
FILLERS = {
    "en": """i i'm i've i'd i'll me we we've us you it it's they they're them that that's there there's here what who
        one ones is are was were be been being am has have had having do does did done can could will may might let
        let's equals amounts lie lying sit belong correspond carry take make work go going goes went come came seem
        look turn show say mean think guess believe hope suppose assume reckon see saw read know agree match compute
        computing computation calculate calculating calculation solve solving solution evaluate simplify simplifying
        simplified simplification expand expanding summing summed addition insert plug plugged plug_in put set setting
        substitute substitution differentiate differentiating derivative derive partial respect w_r_t wrt convert
        converting conversion rearrange rearranging collect combine write written writing list apply try tried pick
        choose chosen classify classified assign predict count touch cancel maximise maximize maximising maximizing
        minimise minimize max min maximum minimum about approx approximately approximate roughly around nearly almost
        basically essentially exactly exact precisely round rounding dp decimal places digits sig figs numerically
        numerical unit cm respectively resp in order out up off down over again now then first next still already
        actually really simply clearly obviously indeed of_course directly strictly well very quite pretty pretty_much
        right correct final good nice easy sure not_sure unsure no_idea idk probably maybe perhaps hopefully
        apparently honestly lol haha hmm um uh yeah thanks please note notice value vector function formula expression
        equation equality system term constraint condition kkt svm problem data dataset table plot sketch picture
        figure graph drawing candidate proposed hyperplane plane line strip distance geometric functional full whole
        training weight coefficient product inner dot kernel polynomial lagrange duality strong weak hard soft column
        calculator sympy matlab solver code output print sklearn hand way step case fact expected nonnegative
        non_negative nonzero non_zero one's oh ah ugh phew alright tbh imo afaik gonna gotta something somehow
        anything kind sort bit lot mostly even careful narrow small large big long short high low neat ugly weird
        attain reach reached contribute contribution unaffected whichever whatever measure measured searched sought
        desired resulting corresponding associated respective individual conclusion summary hint ish opt val eq eqs
        eqn passes plotting plotted draw drew drawn eliminate eliminating balance_out working worked mine ours its own
        going_with some any such between among together itself single similar analogous""",
    "de": """ich wir man es sie er mir mich uns sich ihm ihr ihre sein seine dort hier dies dabei dafür davon daraus
        darauf dann nun jetzt zuerst zunächst danach anschließend wieder schon bereits ja doch halt einfach direkt
        natürlich offenbar offensichtlich tatsächlich wirklich eigentlich wohl vielleicht vermutlich wahrscheinlich
        hoffentlich evtl eventuell sicher nicht_sicher unsicher keine_ahnung ka kp glaub denk hoff vermute schätze
        mein sag ist sind war waren bin hat haben habe hab hatte wird werden wurde kann können darf lässt lassen dass
        beträgt betragen lautet lauten liegt liegen lieg gehört gehören entspricht entsprechen entsprechend steht
        stehen gibt macht trägt tragen besitzt heißt sieht sehen zeigt ablesen abgelesen rechne berechne gerechnet
        ausgerechnet rechnung berechnung löse gelöst auflösen aufgelöst lösung lösungen eingesetzt gesetzt ableiten
        abgeleitet ableitung ableitungen nullsetzen null_setzen null_gesetzt partiell umgestellt umstellen umgeformt
        umformen vereinfacht vereinfachen ausmultipliziert ausmultiplizieren zusammengefasst addiert addieren summiert
        aufsummiert gekürzt umgerechnet umrechnen umrechnung bestimmt bestimmen nehme genommen wähle gewählt verwendet
        benutzt klassifiziert zugeordnet eingeordnet maximiere maximiert maximal minimiere minimal geraten ca circa
        etwa ungefähr rund gerundet näherungsweise fast genau exakt numerisch dezimal nachkommastelle einheit
        längeneinheit le reihe reihenfolge in im ins vor zwischen bezüglich bzgl laut gemäß zusammen ganz gut richtig
        korrekt echt strikt sehr stets immer selbst einzeln zeilenweise komponentenweise wert optimalwert vektor
        funktion formel ausdruck gleichung gleichungen gleichungssystem lgs nebenbedingung nb bedingung bedingungen
        nebenbedingungen daten tabelle skizze grafik zeichnung bild kandidat vorschlag vorgeschlagen ebene trennebene
        hyperebene gerade streifen abstand abstände geometrisch funktional voll gesamt gesucht gegeben gewicht
        gewichtet koeffizient skalarprodukt kern polynom dualität stark spalte taschenrechner tr rechner schritt
        der_reihe_nach und_zwar zwar puh naja hm hmm irgendwie irgendwas sowas ziemlich knapp endlich fertig erst
        nochmal würde sagen tippe gemessen angenommen erreicht zählt zählen kam komm drauf drin rum lt hinweis ausgabe
        mittel gemittelt symbolisch gezeichnet zeichnen klein groß schmal komisch quasi gehen geht ging bei_mir
        bei_uns selber gleichheit zugehörig entsprechende jeweilig erwartet nichtnegativ nicht_negativ danke bitte
        rd analog winkelhalbierende verläuft""",
}

# Words that are mathematics where they stand beside it.
INFIX = {
    "+": "plus",
    "-": "minus",
    "*": "times mal multiplied_by multipliziert_mit",
    "/": "over divided_by durch geteilt_durch dividiert_durch out_of",
    "^": "hoch to_the_power_of to_the_power",
    "..": "to through bis",
}
PREFIX = {
    "-": "minus negative",
    "+": "plus",
    "√": "sqrt root root_of square_root square_root_of the_square_root_of wurzel wurzel_aus wurzel_von quadratwurzel",
    "Σ": "sum sum_of summe",
    "≤": "at_most no_more_than up_to höchstens maximal max bounded_by",
    "≥": "at_least mindestens größer_gleich",
    "<": "less_than smaller_than below under kleiner kleiner_als unter",
    ">": "greater_than larger_than bigger_than more_than above größer größer_als",
    "≠": "ungleich not_equal_to unequal nicht_gleich different_from",
}
POSTFIX = {"^2": "squared quadrat zum_quadrat", "%": "percent per_cent prozent"}
SIGNS = {"+1": "positive pos plus positiv", "-1": "negative neg minus negativ"}
NUMBERS = (
    "zero zeros zeroes null nullen vanish verschwinden verschwindet",
    "one eins",
    "two zwei",
    "three drei",
    "four vier",
    "five fünf",
    "six sechs",
    "seven sieben",
    "eight acht",
    "nine neun",
    "ten zehn",
)
ORDINALS = (
    "first 1st erste",
    "second 2nd zweite",
    "third 3rd dritte",
    "fourth 4th vierte",
    "fifth 5th fünfte",
    "sixth 6th sechste",
    "seventh 7th siebte",
    "eighth 8th achte",
)
