"""Known answers. Each body stands in for the answer cells of the parts that it names."""


@right("store", "retrieve")
def wrapped_by_hand():
    import textwrap

    from langchain_core.vectorstores import InMemoryVectorStore

    def build_store(articles, embeddings):
        store = InMemoryVectorStore(embeddings)
        for name, text in articles.items():
            chunks = [line for part in text.split("\n\n") for line in textwrap.wrap(part, 180)]
            store.add_texts(chunks, [{"source": name, "at": at} for at in range(len(chunks))])
        return store

    def retrieve(store, question, min_score):
        matches = store.similarity_search_with_score(question, k=10)
        return [chunk for chunk, score in matches if not score < min_score][:3]


@right("answer")
def passages_in_the_system_prompt():
    def answer(model, store, question, min_score):
        labels, prompt = [], "Cite your sources like this: [name]."
        for chunk in retrieve(store, question, min_score):
            labels.append(chunk.metadata["source"])
            prompt += f"\n[{labels[-1]}]:\n{chunk.page_content.strip()}"
        text = model.invoke([("system", prompt), ("user", question)]).content if labels else ""
        cited = [part.split("]")[0] for part in text.split("[")[1:] if "]" in part]
        if not cited or any(name not in labels for name in cited):
            return {"text": NO_ANSWER, "sources": []}
        return {"text": text, "sources": sorted(set(cited), key=cited.index)}


@wrong("store", caught_by="any_articles", mistake="badly_cut")
def hard_coded():
    from langchain_core.vectorstores import InMemoryVectorStore

    def build_store(articles, embeddings):
        store = InMemoryVectorStore(embeddings)
        for name in {"short", "long"} & set(articles):
            sentences = re.findall(r"\w[^.]*\.", articles[name])
            store.add_texts(sentences, [{"source": name}] * len(sentences))
        return store


@wrong("store", caught_by="splits_the_articles", mistake="chunk_too_long")
def paragraphs_only():
    from langchain_core.vectorstores import InMemoryVectorStore

    def build_store(articles, embeddings):
        pairs = [(part, name) for name, text in articles.items() for part in text.split("\n\n")]
        sources = [{"source": name} for _part, name in pairs]
        return InMemoryVectorStore.from_texts([part for part, _ in pairs], embeddings, sources)


@wrong("retrieve", caught_by="best_chunks", mistake="wrong_chunks")
def no_threshold():
    def retrieve(store, question, min_score):
        return store.similarity_search(question, k=3)


@wrong("answer", caught_by="gives_up", mistake="needless_call")
def trusts_the_prompt():
    def answer(model, store, question, min_score):
        chunks = retrieve(store, question, min_score)
        passages = [f"[{chunk.metadata['source']}] {chunk.page_content}" for chunk in chunks]
        text = model.invoke(
            "\n".join(["Cite your sources like this: [name].", *passages, question])
        )
        return {"text": text.text, "sources": [chunk.metadata["source"] for chunk in chunks]}


@wrong("answer", caught_by="gives_up", mistake="unchecked")
def one_true_citation_is_enough():
    def answer(model, store, question, min_score):
        chunks = retrieve(store, question, min_score)
        passages = [f"[{chunk.metadata['source']}] {chunk.page_content}" for chunk in chunks]
        prompt = "\n".join(["Cite your sources like this: [name].", *passages, question])
        text = model.invoke(prompt).text if chunks else ""
        sent = {chunk.metadata["source"] for chunk in chunks}
        cited = sorted((name for name in sent if f"[{name}]" in text), key=text.index)
        return {"text": text if cited else NO_ANSWER, "sources": cited}


@wrong("answer", caught_by="any_citations", mistake="good_reply_lost")
def names_are_single_words():
    def answer(model, store, question, min_score):
        chunks = retrieve(store, question, min_score)
        passages = [f"[{chunk.metadata['source']}] {chunk.page_content}" for chunk in chunks]
        prompt = "\n".join(["Cite your sources like this: [name].", *passages, question])
        text = model.invoke(prompt).text if chunks else ""
        cited = list(dict.fromkeys(re.findall(r"\[(\w+)\]", text)))
        if cited and set(cited) <= {chunk.metadata["source"] for chunk in chunks}:
            return {"text": text, "sources": cited}
        return {"text": NO_ANSWER, "sources": []}


equivalent(
    "Chunks may be shorter, and may overlap.",
    "build_store: 200 -> 199",
    "build_store: 0 -> 1",
    "build_store: without chunk_overlap=0",
)
