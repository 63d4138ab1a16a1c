"""What the model understands, in English and Spanish: lower case, and without accents."""

# Words that mean the same to the model. A final * stands for any ending.
CONCEPTS = {
    "weather": "weather forecast* temperatur* rain raining rainy sunny hot cold clima climate "
    "tiempo pronostico* llueve llover* lloviendo meteo* calor frio degrees grados "
    "umbrella paraguas coat abrigo warm warmer warmest hotter hottest colder coldest cooler "
    "snowing windy cloudy calid* caluros* fria nieva nevando nublado soleado lluvia",
    "celsius": "celsius centigrad*",
    "fahrenheit": "fahrenheit",
    "population": "population* inhabitant* residents populous poblacion* habitantes poblado",
    "gdp": "gdp pib",
    "capital": "capital capitals capitales",
    "search": "search* look looks lookup find finds research* investig* wiki* google retriev* "
    "busc* busqu* consulta consultar encuentra encontrar averigua*",
    "query": "query q question topic term terms keyword* pregunta tema",
    "math": "calc* math* arithmetic* compute* evaluat* expression* expr formula matematic* "
    "aritmetic* expresion* evalua",
    "+": "add adds addition sum sums plus suma sumar sumalas sumalos total combined together "
    "juntos juntas combinada",
    "-": "subtract* minus difference resta restar diferencia",
    "*": "multipl* product producto",
    "/": "divid* division quotient ratio cociente",
    "**": "power pow exponent* potencia eleva elevar",
    "pay": "pay pays payment* transfer* paga pagar pagale pago pagos transfiere",
    "send": "send sends envia* manda mandar mandale",
    "book": "book books booking reserv*",
    "save": "save saves store stores remember guarda* recuerda recordar anota*",
    "delete": "delete* remove* erase* borra* elimina*",
    "like": "like likes love loves enjoy* prefer* favo* gusta* encanta* prefiero hobb* interest*",
    "home": "live lives living vivo vive",
    "place": "city cities town country countries nation location* place places where destinat* "
    "origin ciudad* pais paises lugar* ubicacion destino origen",
    "person": "name names recipient* payee person user author customer who nombre* destinatari* "
    "persona usuari* beneficiari* autor cliente",
    "money": "price* cost* amount budget fee dollar* euro euros usd eur pesos soles pounds bucks "
    "precio* importe monto presupuesto dolar* cuesta*",
    "most": "max maximum under below less most cheaper up within maxim* menos hasta",
    "least": "min minimum over above more least minim* mas",
    "people": "people persons guests adults seats tickets party group personas plazas entradas",
    "age": "age aged old edad anos",
    "rating": "rating rate rated stars star score puntuacion estrellas valoracion nota",
    "duration": "duration hours hour minutes duracion horas minutos",
    "time": "time clock hora",
    "date": "date day when fecha dia",
    "email": "email* mail correo*",
    "currency": "currency moneda divisa",
    "id": "id code reference identifier codigo",
    "kind": "category categories kind type categoria* tipo",
    "prose": "text message body content note fact memory summary answer description subject "
    "reason* request texto mensaje resumen respuesta",
    "activity": "activit* actividad* something algo plan plans planes",
    "order": "order orders pedido*",
    "indoor": "indoor* inside interior* techo cubierto",
    "outdoor": "outdoor* outside exterior* aire afuera",
    "food": "food eat eating dinner lunch restaurant* tasting cooking tapas comida comer cena "
    "cenar gastronom* cocina",
    "museum": "museum* museo* gallery galeria exhibition exposicion",
    "culture": "cultur* art arts arte history historia theatre theater teatro",
    "music": "music* concert* concierto* jazz",
    "sport": "sport* deport* surf* bike cycling climbing kayak* bici* futbol football",
    "nature": "natur* hike hikes hiking park parks beach senderismo caminata parque* playa",
    "positive": "positiv* great good excellent wonderful genial excelente buena bueno",
    "negative": "negativ* bad awful terrible hate horrible mala malo odio",
}
TOPICS = ("weather", "population", "gdp", "capital")
OPERATORS = ("+", "-", "*", "/", "**")
# What else a word suggests, when no choice matches it directly.
RELATED = {"museum": "culture", "music": "culture", "nature": "outdoor", "like": "positive"}
OPPOSITES = {"indoor": "outdoor", "outdoor": "indoor"}
EFFECTS = {"pay", "send", "book", "save", "delete"}

# Words that carry no meaning of their own. They also tell the two languages apart.
SMALL_WORDS = {
    "en": "the an of in on at to for from by with and or is are was were be am it its this that "
    "these those there their them they i my you your we our what which who whom whose when where "
    "why how do does did can could would will should please tell give show get gets return "
    "returns about then also now today tomorrow tonight right current currently many much both "
    "each per times if as so not s t m hello hi hey thanks thank bye goodbye have has use using "
    "tool given any some english spanish want need know out than he she his her but just only "
    "near maybe",
    "es": "el la los las un una unos unas de del al en por para con y e o es son esta estan este "
    "ese eso esa esos esas hay su sus mi mis tu yo que cual cuales quien quienes cuando donde "
    "como cuanto cuanta cuantos cuantas hace hara tiene tienen dime dame favor luego despues "
    "tambien ahora hoy manana actual ambos ambas cada si se lo le hola gracias adios devuelve "
    "obtiene sobre entre soy llamo eres puedes quiero necesito alli ahi ingles espanol "
    "ella pero solo cerca",
    "both": "a me no",
}
SPANISH_HINTS = (
    "busca buscar calcula suma resta multiplica paga envia reserva guarda recuerda resume explica "
    "clima tiempo poblacion pib mas menos buenos buenas dias tardes noches algo gusta investiga"
)

NUMBER_WORDS = {
    word: str(value)
    for words in (
        "zero one two three four five six seven eight nine ten eleven twelve",
        "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce",
    )
    for value, word in enumerate(words.split())
} | {"twenty": "20", "veinte": "20", "fifty": "50", "cincuenta": "50", "cien": "100"}
SCALES = {
    "mil millones": 9, "thousand": 3, "million": 6, "billion": 9, "trillion": 12,
    "millon": 6, "billon": 12, "mil": 3,
}  # fmt: skip

_N = r"(-?\d+(?:\.\d+)?)"
PERCENT = r"(?:%|percent|per cent|por ciento)"
_IT = r"(?: (?:it|that|this|them|the \w+|eso|el \w+|la \w+))?"
# Rewrites from words to symbols, applied in order.
ARITHMETIC = [
    (r"\d{4}-\d\d-\d\d", ""),
    (rf"{_N} ?{PERCENT} (?:of|de|tip on) {_N}", r"\1 / 100 * \2"),
    (rf"(?:square root of|raiz cuadrada de) {_N}|sqrt\({_N}\)", r"\1\2 ** 0.5"),
    (
        rf"(?:add|sum|total|suma|sumar)(?: of| de)? {_N}(?:, {_N},?)? (?:and|to|y|a) {_N}",
        r"\1 + \2 + \3",
    ),
    (r"\+  \+", "+"),
    (rf"(?:subtract|resta) {_N} (?:from|de|a) {_N}", r"\2 - \1"),
    (rf"(?:multiply|multiplica|product of|producto de) {_N} (?:by|and|por|y) {_N}", r"\1 * \2"),
    (rf"(?:divide) {_N} (?:by|entre|por) {_N}", r"\1 / \2"),
    (rf"(?:twice|double|el doble de) {_N}", r"\1 * 2"),
    (rf"(?:triple|el triple de) {_N}", r"\1 * 3"),
    (rf"(?:half of|la mitad de) {_N}", r"\1 / 2"),
    (rf"(?:a third of|un tercio de) {_N}", r"\1 / 3"),
    (rf"(?:a quarter of|un cuarto de) {_N}", r"\1 / 4"),
    (rf"(?:difference between|diferencia entre) {_N} (?:and|y) {_N}", r"\1 - \2"),
    (r"(?<=\d) mod(?:ulo)? (?=\d)", " % "),
    # With no number after them, these are steps to apply to a figure.
    (r"\bhalf(?= (?:of|the|that|its)\b)|\bla mitad\b", "/ 2"),
    (r"\ba third of\b|\bun tercio del?\b", "/ 3"),
    (r"\ba quarter of\b|\bun cuarto del?\b", "/ 4"),
    (r"\btripled?\b", "* 3"),
    (r"\bsquare root\b|\braiz cuadrada\b", "** 0.5"),
    (rf"\bdivid\w+{_IT} (?:by|entre|por)\b|\bentre(?= \d)|÷", "/"),
    (rf"\bmultipl\w+{_IT} (?:by|por)\b|\btimes\b|\bpor(?= \(?\d)|(?<=[\d ])x(?= ?\d)|×", "*"),
    (r"\b(?:raised )?to the power of\b|\belevad[oa] a(?: la)?(?: potencia)?\b|\^", "**"),
    (r"\bsquared\b|\b(?:elevado )?al cuadrado\b", "** 2"),
    (r"\bcubed\b|\b(?:elevado )?al cubo\b", "** 3"),
    (r"\bdoubled?\b|\btwice\b|\bdoble\b|\bduplica\w*", "* 2"),
    (r"\b(?:plus|add|mas|sumale|suma)(?= \(?\d)", "+"),
    (r"\b(?:minus|subtract|menos|restale|resta)(?= \(?\d)", "-"),
]

PER_HEAD = r"\bper (?:head|capita|person|inhabitant)\b|\bpor (?:habitante|persona)\b"
AVERAGE = r"\b(?:average|mean|promedio|media)\b"
# Words that ask for more than the figures themselves.
CALCULATION = rf"%|{AVERAGE}|\b(?:per ?cent|por ?cien|porcentaje|densi|fracti|fracci|propor)"
HOW_MANY_LIVE = (
    r"(?:how many (?:more )?|has more )people|people live|(?:cuanta|tiene mas) gente|"
    r"cuantas personas"
)
# Written like the name of a place, but none.
NOT_A_PLACE = (
    r"january|february|march|april|may|june|july|august|september|october|november|december|"
    r"enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre|"
    r"spring|summer|autumn|winter|primavera|verano|otono|invierno|christmas|easter|navidad|like"
)
# Besides countries, what may follow a city to say where it is, as in "Austin, TX".
REGIONS = r"england|inglaterra|scotland|escocia|usa|california|florida|texas|[a-z]{2}"
CITY_STATES = {"singapore", "singapur", "monaco", "hong kong", "luxembourg", "luxemburgo"}
NOT_WEATHER = r"cuanto tiempo"
FOLLOW_UP = r"\W*(?:and|what about|how about|y|que tal)\b"
QUESTION = (
    r"\W*(?:what|which|who|when|where|why|how|did|do i|have i|que|cual\w*|quien\w*|cuando|donde|"
    r"como|cuant\w+|por que)\b"
)
SEARCH_REQUEST = (
    r"\b(?:search(?: the web)?(?: for)?|look up|find(?: out)?|research|investigate|tell me about|"
    r"busca(?:r|me)?|investiga|averigua|hablame (?:de|sobre)|"
    r"(?:tell me|to know|dime|saber)(?= (?:wh|how |qu|cu|donde)))\b"
    r"(?: (?:information|informacion))?(?: (?:about|on|sobre|acerca de))?:? "
)
NEW_REQUEST = (
    rf"{QUESTION}|\W*(?:also |tambien )?(?:{SEARCH_REQUEST}|(?:tell|give|get|check|dime|dame|"
    r"calcul\w+|compute|work out|add|sum\w*|multipl\w+|divid\w+|subtract|resta\w*|double)\b)"
)
NEGATION = r"\b(?:not|nothing|no|never|without|don.?t|sin|nunca|nada)\b"
PERSONAL = r"\b(?:my|i|mi|mis|me llamo|me gusta\w*|me encanta\w*|soy|vivo|tengo|prefiero|dije)\b"
NOT_ABOUT_ME = r"\b(?:can|could|should) i\b|\bhow do i\b"
# Phrases that stand for a concept which none of their words names.
IDIOMS = {
    "activity": r"things to do|what (?:can|should) (?:i|we) do|que (?:puedo |podemos )?hacer",
    "pay": r"\b(?:send|envia\w*|manda\w*) (?:\w+ )?(?:[$€]|[\d.,]+ (?:euro|dol|peso|sol))",
    "-": r"how many more|cuant\w+ (?:\w+ )?mas",
    "+": r"\+|\bsum[ae]\w*|\bmas (?:la|el) ",
    "/": r"how many times|cuantas veces",
    "population": HOW_MANY_LIVE,
}
NAME_QUESTION = r"\b(?:what.*my name|who am i|know my name|como me llamo|cual.*mi nombre|quien soy)"
NAME_STATEMENT = (
    r"\b(?:my name is|user.?s name(?: is|:)|user(?: is(?: called| named)?|:)|call me|i am|i.m|"
    r"(?:talking|speaking) (?:to|with)|(?<!tu )me llamo|mi nombre es|soy|se llama|"
    r"usuari[oa](?: es|:)|(?:hablas|hablando) con) "
)
SUMMARY_REQUEST = r"\W*(?:please )?(?:summari[sz]e|sum up|resume|resumir|haz un resumen)\b"
SMALL_TALK = {
    "how_are_you": r"\bhow are you\b|\bcomo estas\b|\bque tal\W*$",
    "identity": r"\b(?:who|what) are you\b|what can you do|\b(?:quien|que) eres\b|que puedes hacer",
    "thanks": r"\b(?:thanks|thank you|gracias)\b",
    "goodbye": r"\b(?:bye|goodbye|adios|hasta luego)\b",
    "joke": r"\b(?:joke|chiste)\b",
    "hello": r"\b(?:hello|hi|hey|good (?:morning|afternoon|evening)|greet|hola|saluda\w*|"
    r"buen[oa]s (?:dias|tardes|noches))\b",
}
GLOSSARY = {
    "react": r"\breact\b",
    "langgraph": r"\blanggraph\b",
    "langchain": r"\blangchain\b",
    "agent": r"\bagente?s?\b",
    "tool": r"\b(?:tools?|herramientas?)\b",
}

FAILED = r"^\W*(?:error|tool\b.*\b(?:failed|limit|error))|^\w+(?:error|exception)\b"
UNFINISHED = (
    r"^\W*(?:partial|parcial|incomplet)|\b(?:try|search|call(?: \w+){0,2}) again\b(?! with| later)|"
    r"keep searching|sigue buscando|\b(?:intenta|busca|llama|prueba)\w* (?:de nuevo|otra vez)"
    r"(?! con| mas tarde)|vuelve a (?:intentar|buscar|llamar)"
)

# Instructions, in a system prompt or in the question.
LANGUAGES = {"es": r"\b(?:in spanish|en espanol)\b", "en": r"\b(?:in english|en ingles)\b"}
BRIEF = (
    r"\b(?:brief(?:ly)?|concise(?:ly)?|short|terse|one sentence|few words|breve\w*|concis[oa]|"
    r"una (?:sola )?(?:frase|oracion)|pocas palabras)\b"
)
UPPER_CASE = r"\b(?:upper.?case|capital letters|all caps|mayusculas)\b"
QUOTED = r"(?<!\w)[\"'“‘«`]([^\"“”«»`\n]+?)[\"'”’»`](?!\w)"
BEGIN_WITH = rf"\b(?:begin|start|empieza|comienza)\b[^.\n]{{0,50}}?{QUOTED}"
END_WITH = rf"\b(?:end|finish|sign|termina|acaba|firma)\b[^.\n]{{0,50}}?{QUOTED}"

EMAIL = r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"
DATE = (
    r"\d{4}-\d\d-\d\d|\b(?:today|tomorrow|tonight|(?:mon|tues|wednes|thurs|fri|satur|sun)day|hoy|"
    r"manana|lunes|martes|miercoles|jueves|viernes|sabado|domingo)\b"
)
TIME = r"\b\d\d?(?::\d\d(?: ?[ap]m)?| ?[ap]m)\b"
CURRENCY = r"\b(?:dollars?|dolares|euros?|pesos|soles|pounds|usd|eur)\b"
FREE = r"\b(?:free|gratis|gratuit\w+)\b"
PAYLOAD = r": |\b(?:that|saying|about|que|diciendo|sobre) "
JSON_KEYS = r"\b(?:keys?|fields?|claves?|campos?)\b:?([^.\n]+)"
