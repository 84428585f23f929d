import pytest

from annotation.language.grammar import grammar_for
from benchmarks import inflect

agree = grammar_for("it").agree


def table(rows):
    return [[cell.strip() for cell in row.split("|")] for row in rows.strip().splitlines()]


AGREEING = """
Di che colore sono le tende? | bianco | bianche | le tende
DI CHE COLORE E' LA TENDA? | Bianco. | bianca | LA TENDA
Di che colore è il muro? | bianche | bianco | il muro
Di che colore pensi che siano gli scogli? | grigio | grigi | gli scogli
In questa foto, che colore hanno le valigie? | grigio | grigie | le valigie
Qual è la larghezza dei sentieri? | largo | larghi | dei sentieri
Qual è la forma di questa teglia? | rotondo | rotonda | questa teglia
Quanto è pulita, secondo te, la vela? | sporco | sporca | la vela
Quanti anni hanno i monaci? | vecchio | vecchi | i monaci
Come sono le pareti, lisce o ruvide? | liscio | lisce | le pareti
I cancelli sono metallici o di legno? | metallico | metallici | I cancelli
I vasi sono moderni o antichi? | antico | antichi | I vasi
La panca è di legno o di metallo? | metallico | metallica | La panca
La gonna accanto al letto è rosso o giallo? | rosso | rossa | La gonna
La borsa che tiene l'uomo è di che colore? | nero | nera | La borsa
La borsa ha quale colore? | nero | nera | La borsa
La donna che ha il cane ha i capelli lunghi o corti? | corto | corti | i capelli
Il cucciolo è una femmina grassa o magra? | magro | magra | una femmina
Di che colore sono la tazza e il piatto? | bianco | bianchi | la tazza e il piatto
Di che colore sono la tazza e la teiera? | bianco | bianche | la tazza e la teiera
Di che colore è l\u2019auto? | rosso | rossa | l'auto
Di che colore è l'ape? | giallo | gialla | l'ape
Di che colore è l'imbarcazione? | giallo | gialla | l'imbarcazione
Di che colore è l'enorme torre? | giallo | gialla | l'enorme torre
Di che colore è l'aspirapolvere? | gialla | giallo | l'aspirapolvere
Quanto è alta l'atleta bionda? | basso | bassa | l'atleta
Di che colore sono le uova? | bianco | bianche | le uova
Di che colore è la mano? | bianco | bianca | la mano
Di che colore è il pigiama? | bianca | bianco | il pigiama
Di che colore è la zebra? | bianco e nero | bianca e nera | la zebra
Di che colore sono le vele? | blu e giallo | blu e gialle | le vele
L'acqua è bassa o profonda? | poco profondo | poco profonda | L'acqua
Le querce sono verdi o spoglie? | privo di foglie | prive di foglie | Le querce
La piscina è coperta o aperta? | coperto | coperta | La piscina
Che aspetto ha la stoffa? | marezzato | marezzata | la stoffa
Cosa sta facendo la donna? | seduto | seduta | la donna
Cosa fanno le mucche? | sta sdraiato | stanno sdraiate | le mucche
La donna è su un cavallo bianco o nero? | nero | nero | un cavallo
È bianco o nero la maglia? | nero | nera | la maglia
Sono aperte o chiuse? | chiuso | chiuse | aperte o chiuse
"""

STAYING = """
Di che colore sono le tende? | rosa
Di che colore sono le tende? | marrone chiaro
Di che colore sono le tende? | grigio scuro
Di che colore sono le tende? | argento
Di che colore sono le tende? | cioccolato
Di che colore sono le tende? | color crema
Di cosa è fatta la sedia? | legno
La giacca è di seta o velluto? | velluto
Le tazze sono nella parte superiore o inferiore? | inferiore
La palla è in alto o in basso? | alto
La scena è all'interno o all'esterno? | interno
Cosa fanno le donne? | sta camminando
Che cosa indossa la donna? | vestito
Che cosa fa la donna tenere? | dipinto
Dove sono le foglie? | sporco
Come si chiama la cosa sulla porta? | adesivo
Sul letto c'è la coperta rossa o il cuscino? | coperta
Le cose nel cesto sono mele o arance? | arancione
Che colore indossa la donna? | rosso
"""


@pytest.mark.parametrize(("question", "answer", "agreeing", "noun"), table(AGREEING))
def test_an_answer_agrees_with_the_noun_that_it_describes(question, answer, agreeing, noun):
    agreement = agree(question, answer)
    assert (agreement.answer, agreement.noun.replace("\u2019", "'")) == (agreeing, noun)
    assert agreement.noun in question


@pytest.mark.parametrize(("question", "answer"), table(STAYING))
def test_nouns_sides_gerunds_and_invariable_colours_stay(question, answer):
    assert agree(question, answer).answer == answer


@pytest.mark.parametrize("question", ["Quanto è grande?", "Quanto è grande l'autista?", "", " ?"])
def test_where_nothing_settles_it_the_forms_are_offered(question):
    assert agree(question, "alta")[:3] == ("alta", ("alto", "alta", "alti", "alte"), "")


def test_a_noun_has_no_forms_to_offer():
    assert agree("Cosa c'è sul letto?", "coperta").forms == ()
    assert agree("Com'è la cosa sul letto?", "vestito", "dress") == ("vestito", (), "", ())


def test_an_answer_may_also_describe_the_quality_that_is_asked_for():
    assert agree("Che forma ha il tavolo?", "rotondo").also_right == ("rotonda",)
    assert agree("Qual è il colore delle tende?", "nero").also_right == ("nero",)
    assert agree("Di che colore sono le tende?", "marrone").also_right == ("marrone",)
    assert agree("Di che colore sono le tende?", "nero").also_right == ()


def test_the_labelled_questions_are_answered_as_labelled():
    figures = inflect.agreement()
    assert figures["must_change_right"] >= 0.95
    assert figures["must_stay_right"] >= 0.99
