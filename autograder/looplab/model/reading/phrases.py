"""What the model says. It follows the question's language, whatever the course's edition."""

_PHRASES = {
    "hello": (
        "Hello{name}! How can I help you today?",
        "¡Hola{name}! ¿En qué puedo ayudarte hoy?",
    ),
    "how_are_you": (
        "Very well, thank you{name}! How can I help you today?",
        "¡Muy bien, gracias{name}! ¿En qué puedo ayudarte hoy?",
    ),
    "thanks": (
        "You are welcome{name}! Ask me anything else.",
        "¡De nada{name}! Pregúntame lo que quieras.",
    ),
    "goodbye": ("Goodbye{name}! Come back soon.", "¡Adiós{name}! Vuelve pronto."),
    "identity": (
        "I am a simulator of a language model. I pick tools and report what they return.",
        "Soy un simulador de un modelo de lenguaje. Elijo tools y te cuento lo que devuelven.",
    ),
    "joke": (
        "Why did the agent never finish? Nobody gave it a recursion limit.",
        "¿Por qué el agente nunca terminó? Nadie le puso un límite de recursión.",
    ),
    "noted": (
        "Noted{name}. I will keep that in mind in this conversation.",
        "Anotado{name}. Lo tendré en cuenta en esta conversación.",
    ),
    "your_name": ("Your name is {name}.", "Te llamas {name}."),
    "you_said": ("You told me: “{text}”", "Me dijiste: «{text}»"),
    "not_told": (
        "I do not know. You have not told me in this conversation.",
        "No lo sé. No me lo has dicho en esta conversación.",
    ),
    "outside": (
        "I am a simulator, and that is beyond me. Ask me about the weather, arithmetic, "
        "populations or something that one of my tools describes.",
        "Soy un simulador y eso me supera. Pregúntame por el tiempo, cálculos, poblaciones o algo "
        "que describa una de mis tools.",
    ),
    "no_tool": (
        "I have no tool that says it can give me {what}.",
        "No tengo ninguna tool que ofrezca {what}.",
    ),
    "no_such_tool": (
        "I have no tool named {tool}, so I cannot answer that.",
        "No tengo ninguna tool llamada {tool}, así que no puedo responder.",
    ),
    "no_turn": (
        "My script has no turn for that question.",
        "Mi guion no tiene ningún turno para esa pregunta.",
    ),
    "no_guess": ("I am a simulator, so I do not guess.", "Soy un simulador, así que no adivino."),
    "which_place": ("Which place do you mean?", "¿A qué lugar te refieres?"),
    "which_number": (
        "To call {tool}, I need a number for {name}.",
        "Para llamar a {tool}, necesito un número para {name}.",
    ),
    "found": ("Here is what I found.", "Esto es lo que encontré."),
    "acted": ("Here is how it went.", "Este es el resultado."),
    "failed": ("The tool {tool} failed: {text}", "La tool {tool} falló: {text}"),
    "empty": ("The tool {tool} returned nothing.", "La tool {tool} no devolvió nada."),
    "no_figure": (
        "I lack a figure, so I cannot do the calculation.",
        "Me falta una cifra, así que no puedo hacer el cálculo.",
    ),
    "unread_calculation": (
        "I am a simulator, and I did not follow the calculation that you asked for.",
        "Soy un simulador y no entendí el cálculo que pides.",
    ),
    "calculation": ("the result of {subject}", "el resultado de {subject}"),
    "weather": ("weather in {subject}", "tiempo en {subject}"),
    "population": ("population of {subject}", "población de {subject}"),
    "gdp": ("GDP of {subject}", "PIB de {subject}"),
    "capital": ("capital of {subject}", "capital de {subject}"),
    "the_weather": ("the {query}", "el {query}"),
    "the_population": ("the {query}", "la {query}"),
    "the_gdp": ("the {query}", "el {query}"),
    "the_capital": ("the {query}", "la {query}"),
    "per_head": ("GDP per head", "PIB per cápita"),
    "summary": ("In short: {text}", "En resumen: {text}"),
    "user_said": ("The user said: “{text}”", "El usuario dijo: “{text}”"),
    "tool_said": ("A tool returned: {text}", "Una tool devolvió: {text}"),
    "agent": (
        "An agent is a model that calls tools in a loop until it can answer. "
        "The model decides each step, and your code carries it out.",
        "Un agente es un modelo que llama a tools en un bucle hasta que puede responder. "
        "El modelo decide cada paso y tu código lo ejecuta.",
    ),
    "tool": (
        "A tool is a function that a model can ask your code to run. "
        "The model sees only its name, description and parameters.",
        "Una tool es una función que un modelo puede pedirle a tu código que ejecute. "
        "El modelo solo ve su nombre, su descripción y sus parámetros.",
    ),
    "react": (
        "ReAct is a loop in which a model reasons, acts and observes. "
        "It ends when the model answers without calling a tool.",
        "ReAct es un bucle en el que un modelo razona, actúa y observa. "
        "Termina cuando el modelo responde sin llamar a ninguna tool.",
    ),
    "langchain": (
        "LangChain is a library for building on language models. "
        "It gives models, tools and agents one interface across providers.",
        "LangChain es una biblioteca para construir con modelos de lenguaje. "
        "Da a modelos, tools y agentes una misma interfaz con cualquier proveedor.",
    ),
    "langgraph": (
        "LangGraph runs a program as a graph of nodes that share a state. "
        "It can loop, branch, pause and resume.",
        "LangGraph ejecuta un programa como un grafo de nodos que comparten un estado. "
        "Puede repetir, bifurcarse, pausarse y continuar.",
    ),
}


def say(key: str, language: str, **values: str) -> str:
    english, spanish = _PHRASES[key]
    return (spanish if language == "es" else english).format(**values)
