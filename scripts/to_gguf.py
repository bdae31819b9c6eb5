"""Writes a SmolLM2 model from Hugging Face as a GGUF file: to_gguf.py REPOSITORY FILE

llama.cpp's own converter would do, but it needs PyTorch.
"""

import json
import struct
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download


def fetch(repository, name):
    return Path(hf_hub_download(repository, name)).read_bytes()


def add_shape(writer, config):
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_vocab_size(config["vocab_size"])


def add_tokenizer(writer, config, tokenizer, chat_template):
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat_template)


def read_tensors(safetensors):
    """Yields each name and tensor of a file in bfloat16, which is the upper half of a float32."""
    (header_size,) = struct.unpack_from("<Q", safetensors)
    header = json.loads(safetensors[8 : 8 + header_size])
    header.pop("__metadata__", None)
    data = memoryview(safetensors)[8 + header_size :]
    for name, entry in header.items():
        start, end = entry["data_offsets"]
        bits = np.frombuffer(data[start:end], np.uint16).astype(np.uint32) << 16
        yield name, bits.view(np.float32).reshape(entry["shape"])


def interleave(tensor, heads):
    """Puts the rows of each head in the order that llama.cpp's rotary embedding takes."""
    rows, columns = tensor.shape
    return tensor.reshape(heads, 2, rows // heads // 2, columns).swapaxes(1, 2).reshape(rows, columns)


def add_tensors(writer, config, safetensors):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    eight_bits = gguf.GGMLQuantizationType.Q8_0
    for name, tensor in read_tensors(safetensors):
        if "q_proj" in name:
            tensor = interleave(tensor, config["num_attention_heads"])
        if "k_proj" in name:
            tensor = interleave(tensor, config["num_key_value_heads"])
        own_name = names.get_name(name, try_suffixes=(".weight",))
        if tensor.ndim == 2:
            writer.add_tensor(own_name, gguf.quants.quantize(tensor, eight_bits), raw_dtype=eight_bits)
        else:
            writer.add_tensor(own_name, tensor)


def main(repository, path):
    config = json.loads(fetch(repository, "config.json"))
    tokenizer = json.loads(fetch(repository, "tokenizer.json"))
    chat_template = json.loads(fetch(repository, "tokenizer_config.json"))["chat_template"]
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_name(repository.split("/")[-1])
    add_shape(writer, config)
    add_tokenizer(writer, config, tokenizer, chat_template)
    add_tensors(writer, config, fetch(repository, "model.safetensors"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
