"""Speech encoders in transformers' form, tiny and with random weights."""

import torch
import transformers


def write_encoder(folder, kind="wav2vec2", **settings):
    torch.manual_seed(5)
    if kind == "whisper":
        heads = dict.fromkeys(["encoder_attention_heads", "decoder_attention_heads"], 2)
        sizes = dict.fromkeys(["d_model", "encoder_ffn_dim", "decoder_ffn_dim"], 8)
        config = transformers.WhisperConfig(encoder_layers=2, decoder_layers=1, **heads, **sizes)
        extractor = transformers.WhisperFeatureExtractor()
    else:
        config = transformers.AutoConfig.for_model(
            kind,
            hidden_size=8,
            num_hidden_layers=2,
            num_attention_heads=2,
            intermediate_size=8,
            conv_dim=[4] * 7,
            num_conv_pos_embedding_groups=2,
            **settings,
        )
        extractor = transformers.Wav2Vec2FeatureExtractor()
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    extractor.save_pretrained(folder)
    return folder
