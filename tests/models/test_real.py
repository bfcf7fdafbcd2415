"""Opt-in: `solve` and lesson 05 on a real small model. docs/real-models.md gives the set-up."""

import json
import os
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

import tot_lab as tl
from tot_lab.course.start import material

LLAMA = os.environ.get("TOT_LAB_TEST_LLAMA")
LOCAL = os.environ.get("TOT_LAB_TEST_HF")
MODELS = []  # each with its base_url
if LLAMA:
    MODELS.append(("openai:SmolLM2-360M-Instruct", LLAMA))
if LOCAL:
    MODELS.append((f"hf:{LOCAL}", ""))
__test__ = bool(MODELS)  # not a skip, which CI would count as a failure


@pytest.fixture(params=MODELS, ids=lambda model: model[0].partition(":")[0])
def spec(request, monkeypatch, tmp_path):
    name, base_url = request.param
    monkeypatch.setenv("TOT_LAB_MODEL", name)
    monkeypatch.setenv("TOT_LAB_BASE_URL", base_url)
    monkeypatch.setenv("TOT_LAB_REPLY_TOKENS", "48")
    monkeypatch.setenv("TOT_LAB_CACHE", str(tmp_path / "replies.jsonl"))
    return name


def test_solve(spec):
    command = [sys.executable, "-m", "tot_lab", "solve", "4 9 10 13", "--json"]
    first = json.loads(subprocess.check_output(command))
    again = json.loads(subprocess.check_output(command))
    print(first)
    assert first["model"] == f"live model ({spec})"
    assert first["tokens"] > 100 and first["status"] != "budget"
    assert again["remarks"]["from the cache"] == again["calls"] == first["calls"]


def test_lesson_05(spec):
    lesson = nbformat.read(material() / "notebooks/05-tot-explorer.ipynb", as_version=4)
    NotebookClient(lesson, timeout=1800, kernel_name="python3").execute()
    outputs = [output for cell in lesson.cells for output in cell.get("outputs", [])]
    printed = [output.get("text") or output["data"]["text/plain"] for output in outputs]
    print(*printed, sep="\n")
    assert any(f"live model ({spec})" in text for text in printed)


if LOCAL:

    def test_a_batch_gives_what_single_samples_give_and_transformers_agrees(monkeypatch):
        import torch
        from transformers import AutoModelForCausalLM, AutoTokenizer

        # In full precision, so that the replies can be compared exactly.
        monkeypatch.setattr("tot_lab.models.local._cpu_precision", lambda: torch.float32)
        texts = ("Name a fruit.", "Say hello in French, and nothing else.")
        prompts = [tl.Prompt(text, "io", text) for text in texts]

        def replies(**options):
            model = tl.load_model(f"hf:{LOCAL}", cache=False, reply_tokens=12, **options)
            return tl.together(lambda prompt: model.ask(prompt, 2), prompts)

        assert replies(concurrency=1) == replies(concurrency=4)
        tokenizer = AutoTokenizer.from_pretrained(LOCAL)
        theirs = AutoModelForCausalLM.from_pretrained(LOCAL).float()
        chat = [{"role": "user", "content": prompts[0].text}]
        tokens = tokenizer.apply_chat_template(
            chat,
            add_generation_prompt=True,
            return_tensors="pt",
            return_dict=True,
        )
        prompt_length = tokens["input_ids"].shape[1]
        greedy = theirs.generate(**tokens, do_sample=False, max_new_tokens=12)[0, prompt_length:]
        greedy_text = tokenizer.decode(greedy, skip_special_tokens=True).strip()
        assert replies(temperature=0)[0] == [greedy_text] * 2

        start = "The capital of France is"
        top = tl.load_model(f"hf:{LOCAL}", cache=False).next_tokens(start, top=3)
        logs = theirs(**tokenizer(start, return_tensors="pt")).logits[0, -1].log_softmax(-1)
        paris = tokenizer.encode(" Paris")[-1]
        assert len(top) == 3
        assert top[" Paris"] == pytest.approx(logs[paris].item(), abs=1e-4)
