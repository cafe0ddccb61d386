"""Table talk that is no call. Much of it is short, or holds a number or a word of a call."""

from random import Random

_REMARKS = {
    "en": """Whose turn is it? | Pass the crisps, please. | Oh no. | Nice one! | Hurry up. | Wait.
        | I have no idea. | Is there any tea left? | Someone knocked at the door. | Really?
        | That was close. | Your turn. | Thanks. | Okay. | Hmm. | What a terrible hand. | Sorry.
        | I never doubted you. | We should exchange that jumper. | Who dealt this? | Come on.
        | Mind the glass. | Good grief. | Let me think. | Not again. | Me too. | What for? | Fine.
        | Did you pass your exam? | The dog wants to go out. | Too late. | Well played. | Cheers!
        | I think it is going to rain tomorrow, so bring a coat. | Right. | Go on then. | Great.
        | Shuffle them properly this time. | I can't see. | Look at that. | Plenty. | Heavens!
        | She is {n} next week. | It costs {n} pounds. | Give me {n} minutes. | {n} years ago.
        | The bus is number {n}, I think. | You said {n} last time. | About {n} people came.""",
    "de": """Wer ist dran? | Gib mal die Chips. | Oh nein. | Sehr schön! | Mach schon. | Warte.
        | Keine Ahnung. | Ist noch Tee da? | Es hat an der Tür geklopft. | Wirklich? | Na gut.
        | Das war knapp. | Du bist dran. | Danke. | Okay. | Hm. | So ein schlechtes Blatt. | Mist.
        | Das passt schon. | Ich schiebe die Pizza in den Ofen. | Wer hat gegeben? | Ach komm.
        | Pass auf das Glas auf. | Meine Güte. | Moment. | Nicht schon wieder. | Ich auch. | Prost!
        | Wollen wir die Plätze tauschen? | Der Hund will raus. | Zu spät. | Gut gespielt. | Ach so.
        | Ich glaube, morgen regnet es, also nimm eine Jacke mit. | Genau. | Los jetzt. | Schade.
        | Misch diesmal richtig. | Ich sehe nichts. | Guck mal. | Ich überlege. | Achtung!
        | Sie wird bald {n}. | Das kostet {n} Euro. | Noch {n} Minuten. | Vor {n} Jahren.
        | Der Bus {n} fährt dahin. | Du hast vorhin {n} gesagt. | Es kamen {n} Leute.""",
    "nl": """Wie is er aan de beurt? | Geef de chips eens. | O nee. | Mooi zo! | Schiet op. | Wacht.
        | Geen idee. | Is er nog thee? | Er wordt op de deur geklopt. | Echt waar? | Nou goed.
        | Dat scheelde weinig. | Jij bent. | Bedankt. | Oké. | Hm. | Wat een slechte kaarten.
        | Dat klopt niet helemaal. | Ik ben pas begonnen. | Wie heeft er gedeeld? | Kom op. | Sorry.
        | Pas op dat glas. | Lieve help. | Momentje. | Niet weer. | Ik ook. | Proost! | Jammer.
        | Zullen we van plaats ruilen? | De hond wil naar buiten. | Te laat. | Goed gespeeld.
        | Ik denk dat het morgen regent, dus neem een jas mee. | Precies. | Toe maar. | Gezellig.
        | Schud nu eens goed. | Ik zie niks. | Kijk eens. | Even denken. | Lekker!
        | Ze wordt binnenkort {n}. | Dat kost {n} euro. | Nog {n} minuten. | {n} jaar geleden.
        | Bus {n} gaat daarheen. | Je zei net nog {n}. | Er kwamen {n} mensen.""",
}


def remark(language: str, rng: Random) -> str:
    return rng.choice(_REMARKS[language].split("|")).strip().format(n=rng.randint(2, 60))
